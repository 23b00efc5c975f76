import { delimiter, join } from "node:path";
import { nodeFiles } from "./node-files";

// Where Go looks on Linux (crypto/x509/root_linux.go). It reads the first of the files, and all of the folders.
const FILES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/pki/tls/cacert.pem",
  "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
  "/etc/ssl/cert.pem",
];
const FOLDERS = ["/etc/ssl/certs", "/etc/pki/tls/certs"];

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

function filesIn(folder: string): string[] {
  try {
    return nodeFiles.list(folder).map(({ name }) => join(folder, name));
  } catch {
    return [];
  }
}

/** The certificates that Node trusts, and those that kubectl does. */
export async function systemCertificates(env: NodeJS.ProcessEnv): Promise<string[]> {
  const tls: typeof import("node:tls") & { getCACertificates?(type: "system"): string[] } = await import("node:tls");
  const paths = [
    env.NODE_EXTRA_CA_CERTS,
    env.SSL_CERT_FILE || FILES.find(nodeFiles.typeOf),
    ...(env.SSL_CERT_DIR ? env.SSL_CERT_DIR.split(delimiter) : FOLDERS).flatMap(filesIn),
  ];
  const texts = [
    ...tls.rootCertificates,
    // The stores of macOS and Windows are no files. Node reads them from 22.15.
    ...(tls.getCACertificates?.("system") ?? []),
    ...paths.map((path) => (path && nodeFiles.readIfPresent(path)) ?? ""),
  ];
  // Most are there several times, and each takes OpenSSL a while to parse.
  const certificates = texts.flatMap((text) => text.match(CERTIFICATE) ?? []);
  return [...new Map(certificates.map((pem) => [pem.replace(/\s/g, ""), pem])).values()];
}
