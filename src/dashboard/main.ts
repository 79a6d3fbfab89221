import { cards } from "./cards.ts";
import { caseDialog, syncCaseDialog } from "./case/dialog.ts";
import { filterBar, focusSearch, setFilterBar } from "./controls.ts";
import { fill, h, replace } from "./dom.ts";
import { focusedKey, focusKey } from "./focus.ts";
import { keepHeadsInView } from "./grid.ts";
import { header, TITLE } from "./header.ts";
import { run } from "./store.ts";
import { currentTab, tabList } from "./tabs/index.ts";
import { onViewChange, type View, view } from "./view.ts";

const navigation = h("nav");
const content = h("div", { id: "content", role: "tabpanel" });

function drawTab(): void {
  const focused = focusedKey();
  const { scrollLeft = 0, scrollTop = 0 } = content.querySelector(".scroll") ?? {};
  const tab = currentTab();
  const sameTab = content.getAttribute("aria-labelledby") === `tab-${tab.id}`;
  content.setAttribute("aria-labelledby", `tab-${tab.id}`);
  replace(navigation, tabList());
  setFilterBar(tab.filters?.());
  replace(content, tab.draw());
  if (sameTab) content.querySelector(".scroll")?.scrollTo(scrollLeft, scrollTop);
  focusKey(focused);
  keepHeadsInView();
}

function redraw(before?: View): void {
  document.documentElement.dataset.theme = view.theme;
  // The page behind a case stays as it is, so that closing the case returns to the same place and focus.
  const behind = (each: View): string => JSON.stringify({ ...each, case: "", column: "" });
  const onlyTheCase = before && Boolean(before.case || view.case) && behind(before) === behind(view);
  if (!onlyTheCase) drawTab();
  // A link may name a check far down the page.
  if (view.check !== before?.check)
    content.querySelector(".check [aria-expanded=true]")?.scrollIntoView({ block: before ? "nearest" : "center" });
  syncCaseDialog();
  // What had the focus may be gone, as "Clear filters" is, or a case that the page opened with.
  const isLost = document.activeElement === document.body || caseDialog.contains(document.activeElement);
  if (before && !view.case && isLost) focusKey(`tab ${currentTab().id}`);
}

document.title = `${TITLE}: ${run.status} · ${run.runner.name}`;
const toolbar = h("div", { class: "toolbar" }, navigation, filterBar);
fill(document.body, h("main", {}, header(), cards(), toolbar, content), caseDialog);
onViewChange(redraw);
redraw();
document.getElementById("unstarted")?.remove();

addEventListener("scroll", keepHeadsInView, { passive: true });
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement || caseDialog.open) return;
  event.preventDefault();
  focusSearch();
});
