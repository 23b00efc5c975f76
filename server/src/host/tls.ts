import { isIP } from "node:net";
import type { ConnectionOptions, SecureContext } from "node:tls";
import { isDeepStrictEqual } from "node:util";
import type { Secure, TlsOptions } from "./http";
import { systemCertificates } from "./trust";

/** With no CA given, it trusts what the system does. */
export class Tls implements Secure {
  private system?: Promise<string[]>;
  /** A context with the system's certificates takes tens of milliseconds to make. */
  private last?: { readonly options: TlsOptions; readonly context: SecureContext };

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  async optionsFor(name: string, { ca, cert, key, rejectUnauthorized = true }: TlsOptions): Promise<ConnectionOptions> {
    const { checkServerIdentity, createSecureContext } = await import("node:tls");
    const options = { ca: ca ?? (await this.systemCertificates()), cert, key };
    if (!this.last || !isDeepStrictEqual(options, this.last.options)) {
      // Like kubectl, trust a configured CA that is not a root.
      this.last = { options, context: createSecureContext({ ...options, allowPartialTrustChain: true }) };
    }
    return {
      secureContext: this.last.context,
      rejectUnauthorized,
      // The handshake may not name an IP address, though a certificate may.
      servername: isIP(name) ? "" : name,
      checkServerIdentity: (_host, certificate) => checkServerIdentity(name, certificate),
    };
  }

  private systemCertificates(): Promise<string[]> {
    this.system ??= systemCertificates(this.env);
    return this.system;
  }
}
