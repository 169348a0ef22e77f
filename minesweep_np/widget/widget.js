// Draws the position that Python sends, and sends back what the player does. No rules live here.

const NAMES = { ".": "hidden", _: "blank", F: "flag", "*": "mine", "!": "exploded mine" };
const OUTCOMES = { playing: "", won: "You win!", lost: "You hit a mine." };
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const KEYS = { enter: "click", " ": "click", f: "flag", u: "undo", n: "new" };
const HELP = "Click to reveal or chord, right-click to flag. Keys: arrows, Enter, F, U, N.";

function add(parent, tag, className, attributes = {}, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = `minesweep-${className}`;
  element.textContent = text;
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function render({ model, el }) {
  // The attribute keeps JupyterLab's own shortcuts from taking our keys.
  const root = add(el, "div", "game", { "data-lm-suppress-shortcuts": "true" });
  for (const [name, value] of Object.entries(model.get("_theme"))) {
    root.style.setProperty(`--${name}`, value);
  }
  const bar = add(root, "div", "bar");
  const counter = add(bar, "span", "counter");
  const undo = add(bar, "button", "button", { type: "button" }, "Undo");
  const restart = add(bar, "button", "button", { type: "button" }, "New game");
  const board = add(root, "div", "board", { role: "grid", "aria-label": "Minesweeper board" });
  const footer = add(root, "div", "footer", { role: "status" });

  const start = model.get("_position").rows;
  const numbers = add(board, "div", "row", { "aria-hidden": "true" });
  add(numbers, "span", "row-number");
  [...start[0]].forEach((_, col) => add(numbers, "span", "col-number", {}, col));
  const cells = start.map((symbols, row) => {
    const line = add(board, "div", "row", { role: "row" });
    add(line, "span", "row-number", { "aria-hidden": "true" }, row);
    return [...symbols].map((_, col) =>
      add(line, "div", "cell", { role: "gridcell", tabindex: -1, "data-row": row, "data-col": col }),
    );
  });

  let cursor = { row: 0, col: 0 };
  cells[0][0].tabIndex = 0;

  function moveCursor(row, col) {
    if (!cells[row]?.[col]) return;
    cells[cursor.row][cursor.col].tabIndex = -1;
    cursor = { row, col };
    cells[row][col].tabIndex = 0;
    cells[row][col].focus();
  }

  const send = (move) => model.send({ move, ...cursor });

  function claim(event) {
    event.preventDefault();
    event.stopPropagation();
  }

  const onCell = (move) => (event) => {
    const cell = event.target.closest(".minesweep-cell");
    if (!cell) return;
    claim(event);
    moveCursor(Number(cell.dataset.row), Number(cell.dataset.col));
    send(move);
  };

  function onKey(event) {
    const step = ARROWS[event.key];
    const move = KEYS[event.key.toLowerCase()];
    if (event.ctrlKey || event.metaKey || event.altKey || !(step || move)) return;
    claim(event);
    if (step) moveCursor(cursor.row + step[0], cursor.col + step[1]);
    else send(move);
  }

  function draw() {
    const { rows, status, minesLeft, canUndo } = model.get("_position");
    const faces = model.get("_faces");
    rows.forEach((symbols, row) =>
      [...symbols].forEach((symbol, col) => {
        const cell = cells[row][col];
        if (cell.dataset.symbol === symbol) return;
        cell.dataset.symbol = symbol;
        cell.innerHTML = faces[symbol];
        cell.setAttribute("aria-label", `row ${row}, column ${col}: ${NAMES[symbol] ?? symbol}`);
      }),
    );
    root.dataset.status = status;
    counter.textContent = `Mines: ${minesLeft}`;
    footer.textContent = OUTCOMES[status] || HELP;
    undo.disabled = !canUndo;
  }

  board.addEventListener("click", onCell("click"));
  board.addEventListener("contextmenu", onCell("flag"));
  board.addEventListener("keydown", onKey);
  undo.addEventListener("click", () => send("undo"));
  restart.addEventListener("click", () => send("new"));
  model.on("change:_position", draw);
  draw();
  return () => model.off("change:_position", draw);
}

export default { render };
