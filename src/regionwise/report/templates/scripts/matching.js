// Which rows of a table a typed text asks for.

import { catalogue } from "catalogue";
import { find, matchesOf, wordsOf } from "search";

const isFigure = (text) => !Number.isNaN(Number(text.replace("< ", "")));

/** The names of the features that a word or a phrase stands for. */
const namesFor = (matches) => matches.map(({ feature }) => catalogue.names[feature]);

/** A row must have every word, but only one of the genes or ions that are named. Their rows come first, and `words` has their names too. */
export async function matcherFor(typed, columns) {
  const keysOf = (kind) => columns.filter((column) => column.kind === kind).map(({ key }) => key);
  const [single, lists] = [keysOf("feature"), keysOf("features")];
  const words = wordsOf(typed);
  const ofWord = await Promise.all(words.map(async (word) => namesFor(await matchesOf(word))));
  const ofWhole = words.length > 1 ? (await find(typed)).map(({ matches }) => namesFor(matches)) : [];
  const names = new Set([...ofWord, ...ofWhole].flat());
  const isNamed = (row) =>
    single.some((key) => names.has(row[key])) || lists.some((key) => row[key].split(";").some((own) => names.has(own)));
  // Part of a number would match nearly every row.
  const has = (row, word) =>
    columns.some(({ key, kind }) => {
      const text = row[key].toLowerCase();
      return text === word || (text.includes(word) && (kind === "feature" || !isFigure(text)));
    });
  const lower = words.map((word) => word.toLowerCase());
  const isOnlyNames = ofWhole.length > 0 && ofWhole.every((own) => own.length);
  const rest = isOnlyNames ? [] : lower.filter((_, i) => !ofWord[i].length);
  const accepts = (row) =>
    lower.every((word) => has(row, word)) || (names.size > 0 && isNamed(row) && rest.every((word) => has(row, word)));
  const among = (rows) => rows.filter(accepts).sort((a, b) => isNamed(b) - isNamed(a));
  return { among, words: [...lower, ...[...names].map((name) => name.toLowerCase())] };
}
