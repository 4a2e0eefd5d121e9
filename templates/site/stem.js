// @ts-check
// The Porter2 stemmer for English, as the Rust side applies it to the index.

/** @param {string} pairs @returns {Map<string, string>} */
const table = (pairs) => new Map(pairs.split(" ").map((pair) => [pair.split(":")[0], pair.split(":")[1] ?? ""]));

const IRREGULAR = table(
  "skis:ski skies:sky dying:die lying:lie tying:tie idly:idl gently:gentl ugly:ugli early:earli only:onli " +
    "singly:singl sky:sky news:news howe:howe atlas:atlas cosmos:cosmos bias:bias andes:andes",
);
const FINISHED = table("inning outing canning herring earring proceed exceed succeed");
const DERIVED = table(
  "tional:tion enci:ence anci:ance abli:able entli:ent izer:ize ization:ize ational:ate ation:ate ator:ate alism:al " +
    "aliti:al alli:al fulness:ful ousli:ous ousness:ous iveness:ive iviti:ive biliti:ble bli:ble ogi:og fulli:ful lessli:less li",
);
const ADJECTIVAL = table("tional:tion ational:ate alize:al icate:ic iciti:ic ical:ic ful ness ative");
const RESIDUAL = table("al ance ence er ic able ible ant ement ment ent ism ate iti ous ive ize ion");
const SHORT_SYLLABLE = /[^aeiouy][aeiouy][^aeiouywxY]$|^[aeiouy][^aeiouy]$/;

/** @param {string} word lower-case ASCII letters @returns {string} */
export function stem(word) {
  if (word.length < 3 || IRREGULAR.has(word)) return IRREGULAR.get(word) ?? word;
  word = word.replace(/(^|[aeiouy])y/g, "$1Y");
  /** @param {number} from @returns {number} */
  const region = (from) => from + (/^.*?[aeiouy][^aeiouy]/.exec(word.slice(from))?.[0].length ?? word.length);
  const first = /^(gener|commun|arsen)/.exec(word)?.[0].length ?? region(0);
  const second = region(first);
  /** @param {Map<string, string>} endings @param {(rest: string, ending: string) => boolean} allows @returns {void} */
  const replace = (endings, allows) => {
    const ending = [...endings.keys()].filter((end) => word.endsWith(end)).sort((a, b) => b.length - a.length)[0];
    const rest = ending && word.slice(0, -ending.length);
    if (ending && allows(rest, ending)) word = rest + endings.get(ending);
  };

  if (word.endsWith("sses")) word = word.slice(0, -2);
  else if (/ie[ds]$/.test(word)) word = word.slice(0, word.length > 4 ? -2 : -1);
  else if (/[aeiouy].*[^us]s$/.test(word)) word = word.slice(0, -1);
  if (FINISHED.has(word)) return word;

  const [, root, ending] = /^(.*?)(eedly|eed|ingly|edly|ing|ed)$/.exec(word) ?? [];
  if (ending?.startsWith("eed")) word = root.length >= first ? `${root}ee` : word;
  else if (ending && /[aeiouy]/.test(root)) {
    if (/([bdfgmnprt])\1$/.test(root)) word = root.slice(0, -1);
    else word = /(at|bl|iz)$/.test(root) || (root.length === first && SHORT_SYLLABLE.test(root)) ? `${root}e` : root;
  }
  word = word.replace(/(.[^aeiouy])[yY]$/, "$1i");
  replace(DERIVED, (rest, end) => rest.length >= first && (end === "ogi" ? rest.endsWith("l") : end !== "li" || /[cdeghkmnrt]$/.test(rest)));
  replace(ADJECTIVAL, (rest, end) => rest.length >= (end === "ative" ? second : first));
  replace(RESIDUAL, (rest, end) => rest.length >= second && (end !== "ion" || /[st]$/.test(rest)));
  replace(table("e l"), (rest, end) =>
    end === "l" ? rest.length >= second && rest.endsWith("l") : rest.length >= second || (rest.length >= first && !SHORT_SYLLABLE.test(rest)),
  );
  return word.replaceAll("Y", "y");
}
