-- So that a list of attachments passes over no notes. Saving a note does not pay for it.
CREATE INDEX attachments_by_key ON files (key) WHERE kind = 'attachment';
