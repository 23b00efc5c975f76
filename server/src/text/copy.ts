/** A shallow copy of the same class, with some fields replaced. */
export const copyOf = <Instance extends object>(instance: Instance, changes: object): Instance =>
  Object.assign(Object.create(Object.getPrototypeOf(instance)), instance, changes);
