/** What the build tells the service worker about its version of the site. */
export interface Release {
  /** The path of the asset directory, relative to the site. */
  directory: string;
  /** The Subresource Integrity digest of each file in `directory`, by name. */
  integrity: Record<string, string>;
  /** The files that are cached at installation. The others are cached at their first use. */
  precached: string[];
}
