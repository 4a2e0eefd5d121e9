// Masking the obvious secrets and home folders in a text that is about to leave the page. Lines keep their numbers.

export const MASK = "[masked]";
const SECRET_NAME = "(?:password|passwd|passphrase|secret|token|credentials?|(?:api|access|secret|private|account)[_-]?key)";
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[^]*?(?:-----END [A-Z ]*-----|$)/g;
const END_OF_KEY = /-----END [A-Z ]*PRIVATE KEY/;
const LINE_OF_KEY = /[A-Za-z0-9+/]{48}/;

/** Each pattern's first group is kept, and the rest is masked. */
const SECRETS = [
  /()\b(?:gh[pousr]_|github_pat_|gl(?:pat|rt|dt)-|xox[abeprs]-|xapp-|sk-|[sr]k_(?:live|test)_|whsec_|pypi-Ag|dckr_pat_|AIza|ya29\.|GOCSPX-|hvs\.|SG\.)[\w.-]{16,}/g,
  /()\b(?:(?:npm|hf|gsk|rubygems)_[A-Za-z0-9]{30,}|A[KS]IA[0-9A-Z]{16}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/g,
  /(:\/\/)(?:[^\s/:@]{0,200}:[^\s@]{1,500}|\w{20,500})(?=@)/g,
  /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]+/g,
  /(\b(?:authorization|cookie)["']?: *)[^\r\n]+/gi,
  /(\bBearer +)[\w.~+/=-]{16,}/g,
  /([?&](?:sig|signature|key|x-amz-signature)=)[^\s&"']+/gi,
  /(\bcurl [^\r\n]{0,200}?(?:-u|--user) +)\S+/g,
  new RegExp(`(${SECRET_NAME}(?:=| = |["'] ?: ?)|--${SECRET_NAME} )(?:"[^"\\r\\n]*"|'[^'\\r\\n]*'|[^\\s&]+)`, "gi"),
  // After a bare colon, plain words are more often the error itself, as in "invalid token: expired".
  new RegExp(`(${SECRET_NAME}: +)(?=\\S{0,100}\\d)\\S{6,}`, "gi"),
];
const HOMES = [/(?<![\w.])\/(?:home|Users)\/[^\s/:"'`)]+/g, /\b[A-Z]:[\\/]+Users[\\/]+(?:[^\\/\r\n:"']{1,40}(?=[\\/])|[^\s\\/"']+)/gi];

/** @param {string} text @returns {string} */
export function mask(text) {
  let masked = text.replace(PRIVATE_KEY, (key) => key.replace(/[^\n]+/g, MASK));
  masked = maskEndsOfKeys(masked);
  for (const secret of SECRETS) masked = masked.replace(secret, `$1${MASK}`);
  for (const home of HOMES) masked = masked.replace(home, "~");
  return masked;
}

/** Masks what is left of a key whose start was not copied. @param {string} text @returns {string} */
function maskEndsOfKeys(text) {
  const lines = text.split("\n");
  for (const [end, line] of lines.entries()) {
    if (!END_OF_KEY.test(line)) continue;
    // The last line of a key can be of any length.
    let start = Math.max(end - 1, 0);
    while (start > 0 && LINE_OF_KEY.test(lines[start - 1])) start--;
    if (lines.slice(start, end + 1).some((part) => LINE_OF_KEY.test(part))) lines.fill(MASK, start, end + 1);
  }
  return lines.join("\n");
}
