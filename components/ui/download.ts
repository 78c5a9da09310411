/** Hands `data` to the browser as a file to save. */
export function download(name: string, data: string | Uint8Array | Blob, type = "application/octet-stream"): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([data as BlobPart], { type }));
  link.download = name;
  link.click();
  // The browser reads the blob after this call returns.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
