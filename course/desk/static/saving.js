// Saves each changed pile in turn, and keeps trying while the server is away.

import { request } from "./forms.js";

export class Saver {
  unsaved = new Set();
  #busy = false;

  // `report` gets any error that is being waited out; `refused`, each change that will never save.
  constructor(address, report, refused) {
    Object.assign(this, { address, report, refused });
    addEventListener("beforeunload", (event) => this.unsaved.size && event.preventDefault());
  }

  async save(pile) {
    this.unsaved.add(pile);
    if (this.#busy) return;
    this.#busy = true;
    this.report();
    while (this.unsaved.size) await this.#send([...this.unsaved][0]);
    this.#busy = false;
  }

  async #send(pile) {
    const given = pile.given;
    const body = new URLSearchParams({
      seen: JSON.stringify(pile.seen),
      ticks: JSON.stringify(given.ticks),
      score: given.ticks ? "" : given.score ?? "",
      comment: given.comment,
    });
    try {
      pile.seen = (await request(this.address, "POST", body)).seen;
      if (pile.given === given) this.unsaved.delete(pile);
      this.report();
    } catch (error) {
      if ([400, 404, 409].includes(error.status)) {
        this.unsaved.delete(pile);
        await this.refused(pile, error);
      } else {
        this.report(error);
        await new Promise((resume) => setTimeout(resume, 1500));
      }
    }
  }
}
