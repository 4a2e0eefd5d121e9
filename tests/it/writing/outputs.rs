//! What failing commands print.

/// It has empty lines, a tab and a `^` above its error, and lines that a shell could run.
pub(super) const NODE: &str = "\
/home/ana/shop/cart.js:14
\tconst total = items.reduce(sum);
\t                    ^

TypeError: Reduce of empty array with no initial value
    at Array.reduce (<anonymous>)
    at checkout (/home/ana/shop/cart.js:14:22)
    at Module._compile (node:internal/modules/cjs/loader:1521:14) {
  code: undefined
}

Node.js v22.3.0
";

pub(super) const NODE_ERROR: &str = "TypeError: Reduce of empty array with no initial value";

/// The fields of an entry for that error.
pub(super) fn known_node_error() -> String {
    format!("symptoms: [\"{NODE_ERROR}\"]\nfix: Give reduce a first value.")
}
