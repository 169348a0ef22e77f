// Draws the position that Python sends, and sends back what the player does. No rules live here.

const NAMES = { ".": "hidden", _: "blank", F: "flag", X: "wrong flag", "*": "mine", "!": "exploded mine" };
const OUTCOMES = { won: "You win!", lost: "You hit a mine." };
// How far each key moves the cursor, in rows and columns. It stops at the edge.
const STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-8, 0],
  PageDown: [8, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};
const KEYS = {
  enter: "click",
  " ": "click",
  f: "flag",
  h: "hint",
  r: "review",
  b: "back",
  o: "odds",
  u: "undo",
  y: "redo",
  g: "return",
  m: "more",
  n: "new",
  escape: "close",
};
const BUTTONS = {
  hint: "Hint",
  back: "Back",
  next: "Next",
  close: "Close",
  odds: "Odds",
  undo: "Undo",
  redo: "Redo",
  new: "New game",
};
const PAGING = ["hint", "review", "back", "next"];
const REPEATING = ["undo", "redo"]; // the moves that a held key makes again and again
// The marks that a message is about. The last is the one that most needs to be in sight.
const IN_SIGHT = ["better", "clicked", "safe", "mine", "supposed safe", "supposed mine", "second", "number", "broken", "undone", "redone"];
const MOUSE_HELP = "A click reveals, or chords on a number. A right click flags. Cells are named (row, column).";
// Without the focus, a key would go to the notebook, where R turns the cell into a raw one.
const NO_KEYS_HELP = "To play by keyboard, first click here.";
const KEYS_HELP =
  "Arrows move, Enter clicks and F flags. H hints, H again gives the next step, B goes back and Escape closes. " +
  "O shows each cell's chance of a mine, U undoes, Y redoes, G returns to a replay, and N starts again.";
const COORDINATE = /(\(\d+, \d+\))/;
const GIVE_UP = "Give up this game? Press N or New game once more, or Escape to play on.";
const WIPE = "Wipe this game's moves? Press N or New game once more, or Escape to keep them.";
// What to say after so many milliseconds without an answer.
const SILENCES = [
  [600, "Waiting for Python…"],
  [5000, "Python is not answering. If it is busy with another cell, wait. If it has restarted, run this cell again, which replaces this game."],
];

function add(parent, tag, className, attributes = {}, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = `minesweep-${className}`;
  element.textContent = text;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function addCells(board, rows) {
  const numbers = add(board, "div", "row minesweep-heading", { "aria-hidden": "true" });
  add(numbers, "span", "row-number");
  rows[0].forEach((_, col) => add(numbers, "span", "col-number", {}, col));
  return rows.map((faces, row) => {
    const line = add(board, "div", "row", { role: "row" });
    add(line, "span", "row-number", { "aria-hidden": "true" }, row);
    return faces.map((_, col) =>
      add(line, "div", "cell", { role: "gridcell", tabindex: -1, "data-row": row, "data-col": col }),
    );
  });
}

function claim(event) {
  event.preventDefault();
  event.stopPropagation();
}

// How far an element's top is above what its scrolling ancestors show.
function hiddenAbove(element) {
  let top = 0;
  for (let at = element.parentElement; at; at = at.parentElement ?? at.getRootNode().host) {
    if (getComputedStyle(at).overflowY !== "visible") top = Math.max(top, at.getBoundingClientRect().top);
  }
  return Math.max(top - element.getBoundingClientRect().top, 0);
}

// After a reload JupyterLab no longer knows the still picture's display id, so find it by its name.
function initialize({ model }) {
  model.on("msg:custom", ({ still }) => {
    for (const { outputs } of (still && model.widget_manager?.context?.model?.cells) ?? []) {
      for (let index = 0; index < (outputs?.length ?? 0); index++) {
        const html = String(outputs.get(index).data["text/html"]);
        if (!html.includes(model.get("_still")) || html === still["text/html"]) continue;
        outputs.set(index, { output_type: "display_data", data: still, metadata: {} });
      }
    }
  });
}

function render({ model, el }) {
  const root = add(el, "div", "game", { tabindex: -1 });
  const { theme, faces, marks: markLooks, key: oddsKey } = model.get("_looks");
  for (const [name, value] of Object.entries(theme)) root.style.setProperty(`--${name}`, value);
  add(root, "style", "style", {}, `.${model.get("_still")} { display: none; }`);
  const bar = add(root, "div", "bar");
  const counter = add(bar, "span", "counter");
  const buttons = Object.fromEntries(
    Object.entries(BUTTONS).map(([move, text]) => [move, add(bar, "button", "button", { type: "button" }, text)]),
  );
  // Above the board, and of one height, so that no message moves anything.
  const slot = add(root, "div", "slot");
  const message = add(slot, "div", "message", { role: "status" });
  const more = add(slot, "button", "more", { type: "button", hidden: "" });
  const board = add(root, "div", "board", { role: "grid", "aria-label": "Minesweeper board" });
  const cells = addCells(board, model.get("_position").rows);
  // Below the board, so that it moves nothing when it appears.
  const replay = add(root, "div", "replay");
  buttons.return = add(replay, "button", "button", { type: "button" }, "Return");
  const progressText = add(replay, "span", "progress");
  const legend = add(root, "div", "key");
  add(root, "div", "help", {}, MOUSE_HELP);
  const keysHelp = add(root, "div", "help");
  add(keysHelp, "span", "with-focus", {}, KEYS_HELP);
  add(keysHelp, "span", "without-focus", {}, NO_KEYS_HELP);

  let cursor = cells[0][0];
  let isAsking = false; // whether to give up the game
  let silence = ""; // it stays until Python answers
  let lastMove = "";
  let timers = [];
  cursor.tabIndex = 0;

  const place = () => ({ row: Number(cursor.dataset.row), col: Number(cursor.dataset.col) });
  // In a shadow DOM, the document's active element is only the host.
  const hasFocus = (element) => element.contains(root.getRootNode().activeElement);
  const clamp = (index, items) => items[Math.min(Math.max(index, 0), items.length - 1)];

  function moveCursor(cell) {
    cursor.tabIndex = -1;
    cursor = cell;
    cursor.tabIndex = 0;
  }

  function focus(cell) {
    cell.focus({ preventScroll: true });
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  // Only a board that is too large for its box scrolls, and never the page.
  function scrollBoardTo(cell) {
    const [box, at] = [board, cell].map((element) => element.getBoundingClientRect());
    const beyond = (start, end, size) => Math.min(start - at.width, 0) || Math.max(end - size, 0);
    board.scrollBy(
      beyond(at.left - box.left, at.right - box.left, board.clientWidth),
      beyond(at.top - box.top, at.bottom - box.top, board.clientHeight),
    );
  }

  // A focused button keeps the focus, or a second Enter on it would click the board.
  function goToHint(cell) {
    if (hasFocus(board)) cell.focus({ preventScroll: true });
    if (hasFocus(root)) moveCursor(cell);
    scrollBoardTo(cell);
  }

  function showWhatIsMeant() {
    if (![...PAGING, ...REPEATING].includes(lastMove)) return;
    const { hint, marks } = model.get("_position");
    if (hint) goToHint(cells[hint[0]][hint[1]]);
    for (const [row, col] of IN_SIGHT.flatMap((name) => marks[name] ?? [])) scrollBoardTo(cells[row][col]);
  }

  function ask(wanted) {
    isAsking = wanted;
    draw();
  }

  function onSilence(text) {
    silence = text;
    draw();
  }

  function send(move) {
    const { asksBeforeNew } = model.get("_position");
    if (move === "more") return unfold(!slot.hasAttribute("data-unfolded"));
    if (move === "close" && isAsking) return ask(false);
    ask(move === "new" && asksBeforeNew && !isAsking);
    if (isAsking) return;
    if (!timers.length) timers = SILENCES.map(([delay, text]) => setTimeout(onSilence, delay, text));
    lastMove = move;
    model.send({ move, ...place() });
  }

  function onAnswer({ answered }) {
    if (!answered) return;
    timers.forEach(clearTimeout);
    timers = [];
    onSilence("");
    showWhatIsMeant(); // the same hint again changes no position
  }

  // The cursor is wherever the outline is, however the focus got there.
  function onFocus({ target }) {
    if (target.matches(".minesweep-cell")) moveCursor(target);
  }

  const onCell = (move) => (event) => {
    const cell = event.target.closest(".minesweep-cell");
    if (!cell) return;
    claim(event);
    cell.focus({ preventScroll: true });
    // The second half of a double click would chord the number that the first revealed.
    if (move === "flag" || event.detail < 2) send(move);
  };

  // `detail` counts the clicks, and is 0 for a key.
  const onButton = (move) => (event) => {
    if (event.detail) cursor.focus({ preventScroll: true });
    if (event.target.ariaDisabled !== "true" && (move !== "new" || event.detail < 2)) send(move);
  };

  // A plain letter or digit would edit the notebook, so the game keeps them all.
  // Shortcuts, and keys that type nothing, go on to JupyterLab.
  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const step = STEPS[event.key];
    const move = !event.shiftKey && KEYS[event.key.toLowerCase()];
    if (!(step || move || event.key.length === 1)) return;
    if (move === "close" && !isAsking && !model.get("_position").pages) return;
    if (move === "click" && event.target.matches("button")) return event.stopPropagation();
    claim(event);
    const { row, col } = place();
    if (step) focus(clamp(col + step[1], clamp(row + step[0], cells)));
    if (!move) ask(false);
    else if (!event.repeat || REPEATING.includes(move)) send(move);
  }

  function say(text) {
    if (message.textContent === text) return;
    message.textContent = "";
    // Every second piece is a coordinate, which is never broken across lines.
    text.split(COORDINATE).forEach((piece, index) => add(message, "span", index % 2 ? "place" : "words", {}, piece));
    unfold(false);
    keepInSight();
  }

  // A long message is cut off, and says so. Unfolded, it lies over the board.
  function unfold(wanted) {
    slot.removeAttribute("data-unfolded");
    message.scrollTop = 0;
    const isCut = message.scrollHeight > message.clientHeight + 1;
    if (!isCut && hasFocus(more)) cursor.focus({ preventScroll: true });
    more.hidden = !isCut;
    more.textContent = wanted ? "▴ less" : "▾ more";
    slot.toggleAttribute("data-unfolded", wanted && isCut);
  }

  // If its place has scrolled out of the window, the message floats over the board.
  function keepInSight() {
    const shift = message.textContent ? Math.min(hiddenAbove(slot), board.offsetHeight) : 0;
    slot.style.setProperty("--shift", `${shift}px`);
    message.toggleAttribute("data-floating", shift > 0);
  }

  function drawKey(marks, isShaded) {
    const used = Object.keys(markLooks).filter((name) => marks[name]?.length);
    const entries = used.map((name) => [markLooks[name].picture, markLooks[name].label]);
    if (isShaded) entries.unshift([oddsKey.map((name) => faces[name]).join(""), "chance of a mine"]);
    legend.innerHTML = entries.map(([pictures, label]) => `<span>${pictures} ${label}</span>`).join("");
  }

  function draw() {
    const { rows, status, minesLeft, odds, isShaded, hint, marks, note } = model.get("_position");
    const { canUndo, canRedo, canReturn, progress, page, pages } = model.get("_position");
    const marksAt = {};
    for (const [name, places] of Object.entries(marks)) {
      for (const place of places) (marksAt[place] ??= []).push(name);
    }
    rows.forEach((symbols, row) =>
      symbols.forEach((symbol, col) => {
        const cell = cells[row][col];
        const names = marksAt[[row, col]] ?? [];
        cell.toggleAttribute("data-hint", hint?.[0] === row && hint[1] === col);
        if (cell.dataset.symbol === symbol && cell.dataset.marks === names.join()) return;
        Object.assign(cell.dataset, { symbol, marks: names.join() });
        cell.toggleAttribute("data-filled", names.some((name) => markLooks[name].fillsCell));
        cell.innerHTML = [faces[symbol], ...names.map((name) => markLooks[name].picture)].join("");
        const words = [NAMES[symbol] ?? symbol, ...names.map((name) => markLooks[name].label)];
        cell.setAttribute("aria-label", `row ${row}, column ${col}: ${words.join("; ")}`);
      }),
    );
    drawKey(marks, isShaded);
    root.dataset.status = status;
    counter.textContent = `Mines: ${minesLeft}`;
    progressText.textContent = progress;
    replay.hidden = !progress;
    const question = status === "playing" ? GIVE_UP : WIPE;
    const offer = `Press ${root.hasAttribute("data-focused") ? "R or " : ""}Review to go through your guesses.`;
    const news = pages || status === "playing" ? note : `${note} ${OUTCOMES[status]} ${offer}`.trim();
    say(isAsking ? question : silence || news);
    // Not `disabled`, which would drop the focus, and hand the next key to the notebook.
    buttons.undo.ariaDisabled = String(!canUndo);
    buttons.redo.ariaDisabled = String(!canRedo);
    buttons.return.ariaDisabled = String(!canReturn);
    buttons.odds.ariaDisabled = String(status !== "playing");
    buttons.back.ariaDisabled = String(page === 0);
    buttons.next.ariaDisabled = String(page >= pages - 1);
    buttons.close.ariaDisabled = String(!pages);
    buttons.hint.textContent = status === "playing" ? "Hint" : "Review";
    buttons.odds.setAttribute("aria-pressed", odds);
  }

  // An answer is to a move from before the question, so the question stands while it applies.
  function onPosition() {
    const { isAnswer, asksBeforeNew } = model.get("_position");
    ask(isAsking && isAnswer && asksBeforeNew);
    showWhatIsMeant();
  }

  function setFocused(isFocused) {
    if (isFocused === root.hasAttribute("data-focused")) return;
    root.toggleAttribute("data-focused", isFocused);
    ask(isAsking && isFocused);
  }

  root.addEventListener("keydown", onKey);
  // A click on the card itself hands the keys to the board, and not back to the notebook.
  root.addEventListener("click", ({ target }) => {
    if (target.closest("button, .minesweep-cell")) return;
    cursor.focus({ preventScroll: true });
    ask(false);
  });
  root.addEventListener("focusin", () => setFocused(true));
  root.addEventListener("focusout", ({ relatedTarget }) => setFocused(root.contains(relatedTarget)));
  more.addEventListener("click", onButton("more"));
  const resizes = new ResizeObserver(() => unfold(false));
  resizes.observe(slot);
  board.addEventListener("focusin", onFocus);
  board.addEventListener("click", onCell("click"));
  board.addEventListener("contextmenu", onCell("flag"));
  for (const [move, button] of Object.entries(buttons)) button.addEventListener("click", onButton(move));
  document.addEventListener("scroll", keepInSight, true);
  model.on("change:_position", onPosition);
  model.on("msg:custom", onAnswer);
  draw();
  model.send({ needsStill: true }); // after a reload, the notebook has the picture that was last saved
  return () => {
    timers.forEach(clearTimeout);
    resizes.disconnect();
    document.removeEventListener("scroll", keepInSight, true);
    model.off("change:_position", onPosition);
    model.off("msg:custom", onAnswer);
  };
}

export default { initialize, render };
