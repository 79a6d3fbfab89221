import type { Answer } from "../../model/answer.ts";
import { type DomContent, h } from "../dom.ts";
import { groupLetter } from "../format.ts";
import { answerOfCell, type Evidence } from "../store.ts";
import { view } from "../view.ts";

/** A group of equal answers, shown by the answer of one member. */
export interface Voice {
  speaker: string;
  /** It makes new nodes each time, since a node can stand in only one place. */
  title(): DomContent;
  answer: Answer;
}

export function voicesOf({ groups, cells }: Evidence): Voice[] {
  const grouped = new Set(groups.flat());
  const ungrouped = [...cells.keys()].filter((id) => !grouped.has(id)).map((id) => [id]);
  return [...groups, ...ungrouped].flatMap((group, index) => {
    const speaker = group.includes(view.column) ? view.column : (group[0] ?? "");
    const answer = answerOfCell(cells.get(speaker));
    const identical = group.every((id) => cells.get(id)?.answer === cells.get(speaker)?.answer);
    const title = (): DomContent => [
      groups.length > 1 && index < groups.length && h("b", { class: "letter" }, groupLetter(index)),
      group.join(", "),
      !identical && h("small", {}, ` as ${speaker} wrote it`),
    ];
    return answer ? [{ speaker, title, answer }] : [];
  });
}

export function sideBySide(voices: Voice[], draw: (voice: Voice) => DomContent): DomContent {
  const sections = voices.map((voice) => h("section", {}, h("h4", {}, voice.title()), draw(voice)));
  // It may scroll sideways, which the keyboard can do only where it has the focus.
  return voices.length > 0 && h("div", { class: "answers", tabindex: voices.length > 3 && 0 }, sections);
}
