// Reads the Events that chunk.go wrote, a chunk at a time.

/**
 * @typedef {object} Chunk
 * @property {number} first
 * @property {number} count
 * @property {number} since
 * @property {number} until
 * @property {number[]} decided
 * @property {string[]} [actors]
 * @property {string[]} codes
 * @property {number[]} answers
 * @property {Element} element holds the rows, and the next one the explanations
 *
 * @typedef {object} Row
 * @property {number} seq
 * @property {number} time
 * @property {number} decision
 * @property {number} followsUp
 * @property {string} actor
 * @property {string} kind
 * @property {string} args
 * @property {string} law
 * @property {string} code
 * @property {string} reason
 * @property {string} labels
 *
 * @typedef {{tag: string, key: string, text: string, events: number[]}} Line
 */

export const decisions = ["deny", "escalate", "allow"];

/** How many Events share a number in a chunk's answers. */
const block = 1024;
const cachedChunks = 24;

/** @type {Chunk[]} */
export const chunks = [];

/** @type {Map<Chunk, Promise<Row[]>>} */
const rowCache = new Map();

export function findChunks() {
  for (const element of document.querySelectorAll("script[data-index]")) {
    chunks.push({ ...JSON.parse(element.getAttribute("data-index") ?? ""), element });
  }
}

/**
 * Opens what packer.go made.
 * @param {Element | null} element
 */
async function unpack(element) {
  const binary = atob(element?.textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const inflater = new DecompressionStream("deflate");
  const lines = (await new Response(new Response(bytes).body?.pipeThrough(inflater)).text()).split("\n");
  /** @type {number[]} */
  const numbers = JSON.parse(lines[0]);
  let at = 0;
  let known = 0;
  return { number: () => numbers[at++], text: () => lines[numbers[at++] || ++known] };
}

/** @param {Chunk} chunk */
async function readRows(chunk) {
  const { number, text } = await unpack(chunk.element);
  /** @type {Row[]} */
  const rows = [];
  for (let seq = chunk.first, time = 0; rows.length < chunk.count; seq++) {
    time += number();
    const decision = number();
    const back = number();
    rows.push({ seq, time, decision, followsUp: back && seq - back, actor: text(), kind: text(), args: text(), law: text(), code: text(), reason: text(), labels: text() });
  }
  return rows;
}

/** @param {Chunk} chunk */
export function rowsOf(chunk) {
  const rows = rowCache.get(chunk) ?? readRows(chunk);
  rowCache.delete(chunk);
  rowCache.set(chunk, rows);
  if (rowCache.size > cachedChunks) rowCache.delete([...rowCache.keys()][0]);
  return rows;
}

/** @param {number} seq */
export function chunkOf(seq) {
  return chunks.find((chunk) => chunk.first <= seq && seq < chunk.first + chunk.count);
}

/**
 * Returns the rows of those of some Events that the report has.
 * @param {Iterable<number>} seqs
 */
export async function rowsAt(seqs) {
  /** @type {Row[]} */
  const rows = [];
  for (const seq of seqs) {
    const chunk = chunkOf(seq);
    if (chunk) rows.push((await rowsOf(chunk))[seq - chunk.first]);
  }
  return rows;
}

/**
 * @param {Chunk} chunk
 * @param {number} seq
 */
export async function linesOf(chunk, seq) {
  const { number, text } = await unpack(chunk.element.nextElementSibling);
  const line = () => {
    let last = 0;
    return { tag: text(), key: text(), text: text(), events: Array.from({ length: number() }, () => (last += number())) };
  };
  /** @type {Line[]} */
  let lines = [];
  for (let at = chunk.first; at <= seq; at++) lines = Array.from({ length: number() }, line);
  return lines;
}

/**
 * Returns the Events that follow one up: an answer, the use of an approval, a receipt.
 * @param {number} seq
 */
export async function followersOf(seq) {
  /** @type {Row[]} */
  const followers = [];
  for (const chunk of chunks) {
    if (chunk.answers.includes(Math.floor(seq / block))) {
      followers.push(...(await rowsOf(chunk)).filter((row) => row.followsUp === seq));
    }
  }
  return followers;
}
