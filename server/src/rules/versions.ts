import { RELEASES, type Release } from "../rgd/releases";
import type { TypedRgd } from "../rgd/typed";
import { series } from "../text/words";
import { type Reported, severityOf } from "./run";

/**
 * Adds to each error that depends on the version which versions accept the file. Under a version that we do not
 * know, such an error is only a warning.
 */
export function withVersions(
  rgd: TypedRgd,
  reported: readonly Reported[],
  hasErrors: (other: TypedRgd) => boolean,
): Reported[] {
  const others = RELEASES.filter((release) => release !== rgd.release);
  const errors = reported.filter((each) => severityOf(each) === "error");
  const tolerant = new Map(errors.map((each) => [each, others.filter((release) => each.report.acceptedBy?.(release))]));
  const accepting = others.filter(
    (release) =>
      errors.length > 0 &&
      errors.every((each) => tolerant.get(each)?.includes(release)) &&
      !hasErrors(rgd.under(release)),
  );
  return reported.map((each) => {
    const releases = tolerant.get(each);
    if (!releases?.length) return each;
    const note = accepting.length
      ? `This file is accepted by kro ${versions(accepting)}.`
      : `kro ${versions(releases)} would not object here, but no version accepts the file as it is.`;
    const choice = accepting.at(-1);
    return {
      ...each,
      report: {
        ...each.report,
        message: `${each.report.message} ${note}`,
        severity: rgd.kro.known ? "error" : "warning",
        offers: [
          ...(each.report.offers ?? []),
          ...(choice ? [{ kind: "kro-version" as const, version: choice.version }] : []),
        ],
      },
    };
  });
}

const versions = (releases: readonly Release[]): string => series(releases.map(({ version }) => version));
