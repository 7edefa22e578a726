/** What a tenant holds. The dashboard's script shares this file, so it imports nothing. */
export interface Storage {
  bytes: number;
  quota: number | null;
  notes: number;
  noteBytes: number;
  attachments: number;
  attachmentBytes: number;
}
