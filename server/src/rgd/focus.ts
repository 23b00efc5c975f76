import type { Expression, Field } from "./expression";
import type { Rgd, RgdResource } from "./model";

/** The part of an RGD in which rules look for mistakes: all of it, or after an edit what is not known to be clean. */
export class Focus {
  private found: { readonly fields: readonly Field[]; readonly expressions: readonly Expression[] } | undefined;

  constructor(
    private readonly rgd: Rgd,
    readonly resources: readonly RgdResource[] = rgd.resources,
    readonly hasStatus = true,
  ) {}

  get fields(): readonly Field[] {
    return this.contents().fields;
  }

  get expressions(): readonly Expression[] {
    return this.contents().expressions;
  }

  private contents() {
    if (!this.found) {
      const fields = [
        ...(this.hasStatus ? this.rgd.statusFields : []),
        ...this.resources.flatMap((each) => each.fields),
      ];
      this.found = { fields, expressions: fields.flatMap((field) => field.expressions) };
    }
    return this.found;
  }
}
