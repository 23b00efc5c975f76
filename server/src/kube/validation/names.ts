export const isDnsSubdomain = (name: string): boolean =>
  name.length <= 253 && /^[a-z0-9]+((\.|-+)[a-z0-9]+)*$/.test(name);

/** A DNS-1035 label, which unlike other labels starts with a letter. */
export const isDnsName = (name: string): boolean => name.length <= 63 && /^[a-z]([-a-z0-9]*[a-z0-9])?$/.test(name);

export const isLabelValue = (value: string): boolean =>
  value.length <= 63 && /^([a-zA-Z0-9]([\w.-]*[a-zA-Z0-9])?)?$/.test(value);

export function isLabelKey(key: string): boolean {
  const [name = "", prefix, extra] = key.split("/").reverse();
  return name !== "" && isLabelValue(name) && extra === undefined && (prefix === undefined || isDnsSubdomain(prefix));
}
