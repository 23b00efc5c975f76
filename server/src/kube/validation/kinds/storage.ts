import * as forms from "../forms";
import type { Place } from "../place";
import { labelSelector } from "./metadata";
import { notNegative, positive } from "./numbers";

export function volume(place: Place): void {
  place.at("name").is(forms.DNS_LABEL);
  place.atMostOne(place.members.map(({ step }) => String(step)).filter((key) => key !== "name"));
  place.at("configMap").require("name");
  place.at("secret").require("secretName");
  place.at("hostPath", "path").is(forms.NO_BACKSTEPS);
  place.at("nfs", "path").is(forms.ABSOLUTE_PATH);
  notNegative(place.at("emptyDir", "sizeLimit"));
  place.at("ephemeral").require("volumeClaimTemplate");
  claimSpec(place.at("ephemeral", "volumeClaimTemplate", "spec"));
  for (const key of ["configMap", "secret", "downwardAPI", "projected"]) files(place.at(key));
  for (const source of place.at("projected", "sources").items) {
    source.atMostOne(["secret", "configMap", "downwardAPI", "serviceAccountToken"]);
    for (const key of ["configMap", "secret"]) source.at(key).require("name");
    source.members.forEach(files);
    source.at("serviceAccountToken", "path").is(forms.RELATIVE_PATH);
    source.at("serviceAccountToken", "expirationSeconds").within(600, 2 ** 32);
  }
}

function files(source: Place): void {
  source.at("defaultMode").within(0, 0o777);
  for (const item of source.at("items").items) {
    item.at("path").is(forms.RELATIVE_PATH);
    item.at("mode").within(0, 0o777);
    if (source.step === "downwardAPI") item.exactlyOne(["fieldRef", "resourceFieldRef"]);
  }
}

function accessModes(spec: Place): void {
  spec.require("accessModes");
  const modes = spec.at("accessModes").items;
  for (const mode of modes) mode.isOneOf("ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod");
  const other = modes.find(({ text }) => text && text !== "ReadWriteOncePod");
  if (other)
    modes.find(({ text }) => text === "ReadWriteOncePod")?.conflict("may not stand beside another mode", other);
  spec.at("storageClassName").is(forms.SUBDOMAIN);
}

export function claimSpec(spec: Place): void {
  if (spec.absent) return;
  accessModes(spec);
  spec.require("resources");
  spec.at("resources").require("requests");
  spec.at("resources", "requests").require("storage");
  positive(spec.at("resources", "requests", "storage"));
  labelSelector(spec.at("selector"));
}

export function persistentVolumeSpec(spec: Place): void {
  accessModes(spec);
  spec.require("capacity");
  spec.at("capacity").require("storage");
  notNegative(spec.at("capacity", "storage"));
  spec.atMostOne(["hostPath", "nfs", "csi", "local", "iscsi", "fc"]);
  spec.at("hostPath", "path").is(forms.NO_BACKSTEPS);
  spec.at("nfs", "path").is(forms.ABSOLUTE_PATH);
  if (spec.at("local").given) spec.require("nodeAffinity");
}
