// Answers `fill` with as many bytes as it asks for. It does so little that the client's own cost shows.
import { serve } from "../../fixtures/servers/lib/serve.mjs";

const LINE = "The quick brown fox jumps over the lazy dog, and then it runs off into the wood.\n";

serve({ tools: { fill: ({ text, bytes }) => `${text}: ${LINE.repeat(bytes / LINE.length + 1)}`.slice(0, bytes) } });
