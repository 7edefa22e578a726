-- The newest notes of each place that has rules. Saves elsewhere, in zone 1, do not pay for it.
CREATE INDEX notes_by_zone_and_update ON files (zone, updated_at) WHERE zone <> 1 AND kind = 'note';

-- How many notes have each tag in each zone, so that a list of tags reads no notes.
CREATE TABLE tag_counts (
  tag TEXT NOT NULL,
  zone INTEGER NOT NULL,
  notes INTEGER NOT NULL,
  PRIMARY KEY (tag, zone)
) STRICT, WITHOUT ROWID;
INSERT INTO tag_counts SELECT tag, zone, count(*) FROM tags JOIN files ON id = note GROUP BY tag, zone;

CREATE TRIGGER tag_added AFTER INSERT ON tags
BEGIN
  INSERT INTO tag_counts SELECT new.tag, zone, 1 FROM files WHERE id = new.note
    ON CONFLICT DO UPDATE SET notes = notes + 1;
END;

CREATE TRIGGER tag_removed AFTER DELETE ON tags
BEGIN
  UPDATE tag_counts SET notes = notes - 1 WHERE tag = old.tag AND zone = (SELECT zone FROM files WHERE id = old.note);
END;

-- The foreign key would delete them only after the file's row, and so its zone, has gone.
CREATE TRIGGER tags_go_first BEFORE DELETE ON files
BEGIN
  DELETE FROM tags WHERE note = old.id;
END;

CREATE TRIGGER tags_change_zone AFTER UPDATE OF zone ON files WHEN old.zone <> new.zone
BEGIN
  UPDATE tag_counts SET notes = notes - 1 WHERE zone = old.zone AND tag IN (SELECT tag FROM tags WHERE note = old.id);
  INSERT INTO tag_counts SELECT tag, new.zone, 1 FROM tags WHERE note = old.id
    ON CONFLICT DO UPDATE SET notes = notes + 1;
END;

CREATE TRIGGER tag_unused AFTER UPDATE ON tag_counts WHEN new.notes = 0
BEGIN
  DELETE FROM tag_counts WHERE tag = new.tag AND zone = new.zone;
END;
