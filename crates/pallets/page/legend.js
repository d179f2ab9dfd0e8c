// The legend, with the marks that this page can show.
import { create, cssColour, element, swatch } from "../../grid/page/dom.js";
import { COLOURS } from "./tiles.js";

/**
 * @param {string} style
 * @param {string} [words]
 */
const styled = (style, words = "") => Object.assign(create("span", "swatch", words), { style });

/** @param {number} colour */
const boxed = (colour) => styled(`border: 2px solid ${cssColour(colour)}`);

/** @param {boolean} isLoaded */
function disc(isLoaded) {
  const colour = cssColour(COLOURS.robot);
  return styled(`border: 2px solid ${colour}; border-radius: 50%; outline: 0; background: ${isLoaded ? colour : "none"}`);
}

/** @param {import("./plan.js").Plan} plan */
export function showLegend(plan) {
  const hasRobots = plan.robots.length > 0;
  /** @type {[boolean, HTMLElement, string][]} */
  const marks = [
    [true, swatch(COLOURS.due), plan.anyOrder ? "requested" : "the pallet that is due"],
    [!plan.anyOrder, swatch(COLOURS.next), "requested later; paler is later"],
    [plan.isLive || plan.handling > 0, swatch(COLOURS.handled), "served, and still on its door"],
    [true, swatch(COLOURS.other), "not requested"],
    [Object.keys(plan.labels).length > 0, styled(`background: ${cssColour(COLOURS.other)}`, "A"), "a pallet's label, when zoomed in"],
    [true, swatch(COLOURS.empty), "an empty cell"],
    [plan.walls.length > 0, swatch(COLOURS.wall), "a wall"],
    [true, boxed(COLOURS.door), "a door, with its number"],
    [plan.inbound.length > 0, boxed(COLOURS.inbound), "an inbound cell"],
    [hasRobots, disc(false), "a robot"],
    [hasRobots, disc(true), "a robot that has lifted its pallet"],
    [plan.isLive, boxed(COLOURS.marked), "the request that you chose"],
    [true, boxed(COLOURS.empty), "where a pallet moves next, when zoomed out"],
    [plan.illegalCells.length > 0, boxed(COLOURS.illegal), "an illegal move"],
    [true, create("span", "swatch cross-hair"), "the cross-hair: the pallet that leaves next, when zoomed out"],
  ];
  const items = marks.filter(([isShown]) => isShown).map(([, mark, name]) => create("li", "", mark, name));
  element("legend", HTMLElement).replaceChildren(...items);
}
