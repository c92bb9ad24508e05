// @ts-check
/* What every page builds its elements with. Text from the data only ever becomes textContent, so it is never markup. */

/** @param {string} id @returns {any} */
function byId(id) {
  return document.getElementById(id);
}

/** @param {Element} parent @param {string} tag @param {object} properties @returns {any} */
function append(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/**
 * The first text heads the row, and in a table's head each heads a column.
 * @param {Element} section @param {string[]} texts @returns {HTMLTableRowElement}
 */
function appendRow(section, texts) {
  const row = append(section, 'tr');
  const inHead = section.tagName === 'THEAD';
  texts.forEach((textContent, i) => {
    const cell = append(row, inHead || i === 0 ? 'th' : 'td', {textContent});
    if (cell.tagName === 'TH') cell.scope = inHead ? 'col' : 'row';
  });
  return row;
}

/**
 * Empties a table, and returns its new body.
 * @param {Element} table @param {string[]} headings @returns {Element}
 */
function startTable(table, headings) {
  table.replaceChildren();
  appendRow(append(table, 'thead'), headings);
  return append(table, 'tbody');
}

/** @param {?number} value @param {number} decimals */
function fixed(value, decimals = 0) {
  return value?.toLocaleString('en', {minimumFractionDigits: decimals, maximumFractionDigits: decimals}) ?? '–';
}

/**
 * To so many digits.
 * @param {number} value
 */
function rounded(value, digits = 3) {
  return value.toLocaleString('en', {maximumSignificantDigits: digits});
}

/**
 * Its first words, up to the colon, are the decision.
 * @param {string} decision @param {string} verdict
 */
function showVerdict(decision, verdict) {
  const colon = verdict.indexOf(':') + 1;
  byId('verdict').classList.add(decision.split('_')[0]);
  append(byId('verdict'), 'strong', {textContent: verdict.slice(0, colon)});
  byId('verdict').append(verdict.slice(colon));
}

const data = JSON.parse(byId('data').textContent);
