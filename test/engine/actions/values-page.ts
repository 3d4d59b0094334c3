/** A page with a scene for each kind of widget that takes a value. The title tells what the scene's own script holds. */
export const PAGE = `<title>Values</title><nav></nav><main></main>
<script>
const $ = (id) => document.getElementById(id);
let state = {};
const tell = (more) => (document.title = "Values " + JSON.stringify(Object.assign(state, more)));
const many = (count, item) => Array.from({ length: count }, (_, at) => item(at)).join("");

/** Takes only keys. The element "shown" tells its number, in place of ARIA. */
function stepper(id, { at, min, max, step = 1, texts, shown }) {
  const show = () => {
    if (shown) $(shown).textContent = "Level: " + at + " of " + max;
    else for (const [name, value] of Object.entries({ now: at, min, max, text: texts?.[at] ?? at })) $(id).setAttribute("aria-value" + name, value);
    tell({ [id]: at });
  };
  const move = (steps) => ((at = Math.max(min, Math.min(max, at + steps * step))), show());
  $(id).onkeydown = (event) => {
    const steps = { ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10 }[event.key];
    if (steps) event.preventDefault(), move(steps);
  };
  show();
  return move;
}

/** Six weeks, with the days of the months before and after. */
function calendar(month) {
  const first = new Date(2027, month, 1);
  const dayAt = (at) => new Date(2027, month, at - first.getDay() + 1);
  const cell = (day) => '<td onclick="pickDay(\\'' + day.toLocaleDateString("de") + '\\')">' + day.getDate();
  $("popup").innerHTML = '<button onclick="calendar(' + (month - 1) + ')">‹</button> <b>' +
    first.toLocaleDateString("de", { month: "long", year: "numeric" }) + '</b> <button onclick="calendar(' + (month + 1) + ')"' +
    (month === 4 ? " disabled" : "") + ">›</button><table role=grid>" + many(6, (week) => "<tr>" + many(7, (day) => cell(dayAt(week * 7 + day)))) + "</table>" +
    (confirmer ? '<button onclick="takeDay(picked)">' + confirmer + "</button>" : "");
}
/** The name of the button that the calendar waits for, if any. */
let confirmer, picked;
function pickDay(text) {
  picked = text;
  if (confirmer) event.target.ariaSelected = "true";
  else takeDay(text);
}
function takeDay(text) {
  tell({ day: ($("day").value = text) });
  $("popup").innerHTML = "";
}

function offer(names, pick) {
  $("popup").innerHTML = many(names.length, (at) => "<div>" + names[at] + "</div>");
  for (const item of $("popup").children) item.onmousedown = () => (pick(item.textContent), ($("popup").innerHTML = ""));
}

/** A list that takes several, and closes with Escape. A draft's choice is then dropped. */
function fruits(isDraft) {
  const name = isDraft ? "draft" : "basket";
  const option = (fruit) => '<div role="option" aria-selected="' + !!state[name]?.includes(fruit) + '">' + fruit + "</div>";
  $("popup").innerHTML = '<div role="listbox" aria-multiselectable="true">' + ["Fig", "Pear", "Plum"].map(option).join("") + "</div>";
  $("popup").firstChild.onclick = ({ target }) => (target.ariaSelected = target.ariaSelected !== "true");
  onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    tell({ [name]: isDraft ? [] : [...document.querySelectorAll("[aria-selected=true]")].map((each) => each.textContent) });
    $("popup").innerHTML = "";
  };
}

const scenes = {
  Dates: ['<label>Due <input type="date" id="due" onkeyup="tell({ [event.key]: value })"></label> <label>Start <input type="time" id="start"></label> ' +
    '<label>Meeting <input type="datetime-local" id="meeting"></label> <label>Period <input type="month" id="period"></label>' +
    '<div role="group" aria-label="Birthday">' + many(3, (at) => '<span role="spinbutton" tabindex="0" id="' + "dmy"[at] + '">part</span> ') + "</div>",
    () => {
      stepper("d", { at: 20, min: 1, max: 31 });
      stepper("m", { at: 0, min: 0, max: 11 });
      stepper("y", { at: 2000, min: 1900, max: 2100 });
    }],
  Calendar: ['<label>Arrival <input readonly id="day" onclick="calendar(0)"></label><div id="popup"></div>'],
  Confirming: ['<label>Leaving <input readonly id="day" value="3.2.2027" onclick="calendar(2)"></label><div id="popup" role="dialog"></div>' +
    '<button onclick="confirmer = title" title="Take it">Rename</button>', () => (confirmer = "OK")],
  Ranges: ['<label>Amount <input type="number" id="amount"></label> <label>Zoom <input type="range" id="zoom" max="1000"></label>' +
    '<div role="slider" tabindex="0" id="price" aria-label="Price">o</div><div role="slider" tabindex="0" id="heat" aria-label="Heat">o</div>' +
    '<div><button id="less">−</button><span role="spinbutton" id="guests" aria-label="Guests">n</span><button id="more">+</button></div>' +
    '<div style="width:200px;background:#ccc"><div id="knob" tabindex="0" style="width:20px;height:20px;background:#000"></div></div>' +
    '<p id="clock"></p><p id="level"></p>' +
    '<div style="width:320px;background:#ccc"><div id="grip" style="width:20px;height:20px;background:#000"></div></div><p id="gain">0 dB</p>',
    () => {
      stepper("price", { at: 0, min: 0, max: 1000, step: 5 });
      stepper("heat", { at: 3, min: 0, max: 3, texts: ["Cold", "Lukewarm", "Warm", "Hot"] });
      stepper("knob", { at: 9, min: 0, max: 50, shown: "level" });
      const move = stepper("guests", { at: 1, min: 1, max: 9 });
      [$("less").onclick, $("more").onclick] = [() => move(-1), () => move(1)];
      $("grip").onmousedown = (event) => {
        const origin = event.target.parentNode.getBoundingClientRect().x + 10;
        event.preventDefault();
        onmouseup = () => (onmousemove = null);
        onmousemove = ({ x }) => {
          const gain = Math.max(0, Math.min(40, Math.round((x - origin) / 7.5)));
          $("grip").style.marginLeft = gain * 7.5 + "px";
          $("gain").textContent = gain + " dB";
          tell({ gain });
        };
      };
      // It counts the keys, so it changes with every step too.
      let keys = 0;
      ($("knob").onkeyup = () => ($("clock").textContent = "Keys: " + keys++))();
    }],
  Suggestions: ['<label>Town <input id="query"></label><div id="popup"></div>',
    () => {
      const towns = ["Paris, France", "Paris, Texas", "Parma, Italy"];
      let timer;
      $("query").oninput = (event) => {
        event.stopPropagation();
        clearTimeout(timer);
        const { value } = event.target;
        const found = towns.filter((town) => value && town.startsWith(value));
        timer = setTimeout(offer, 500, found, (town) => tell({ town: (event.target.value = town) }));
      };
    }],
  Choices: ['<label>Size <select id="size"><option>Small<option>Medium<option>Large</select></label>' +
    '<label>Tags <select id="tags" multiple><option selected>red<option>green<option>blue</select></label>' +
    '<fieldset><legend>Post</legend>' + many(2, (at) => '<label><input type="radio" name="post" id="post" value="' + at + '">' + ["Slow", "Fast"][at] + "</label>") + "</fieldset>" +
    '<div role="checkbox" tabindex="0" id="all" aria-checked="mixed">All</div>' +
    '<button id="sort" aria-haspopup="listbox" aria-label="Order">Oldest</button><div id="popup"></div>' +
    many(2, (at) => '<button aria-haspopup="listbox" onclick="fruits(' + at + ')">' + ["Basket", "Draft"][at] + "</button>"),
    () => {
      $("all").onclick = ({ target }) => tell({ all: (target.ariaChecked = { mixed: "true", true: "false", false: "mixed" }[target.ariaChecked]) });
      $("sort").onpointerdown = () => offer(["Oldest", "Newest"], (sort) => (tell({ sort }), ($("sort").ariaLabel = "Order " + sort)));
    }],
};
oninput = ({ target }) => tell({ [target.id]: target.multiple ? [...target.selectedOptions].map(({ text }) => text) : target.value });
for (const [name, [html, start]] of Object.entries(scenes)) {
  const button = document.querySelector("nav").appendChild(document.createElement("button"));
  button.textContent = "Show " + name;
  button.onclick = () => {
    document.querySelector("main").innerHTML = html;
    state = {};
    start?.();
    tell({});
  };
}
</script>`;
