-- Changes the shared rows but few of their times, so that merging has ties to break.
UPDATE campaigns SET seconds = seconds + 1, runs = runs - 1;
UPDATE findings SET first_campaign = '0', last_seen = last_seen + 1;
UPDATE findings SET state = 'duplicate' WHERE state = 'wontfix';
UPDATE notes SET replaced = 1 WHERE note LIKE 'http%';
INSERT INTO fixes SELECT id, 1, '23.1.0', 2 FROM findings;
UPDATE aliases SET finding = (SELECT max(id) FROM findings);
UPDATE cases SET log = 'other', fallback = iif(fallback IS NULL, 'other', NULL);
UPDATE cases SET size = size - 1 WHERE rowid % 3 = 0;
UPDATE counts SET count = count + 1;
UPDATE sightings SET seen = seen + 1;
UPDATE results SET message = 'other';
UPDATE support SET verdict = NULL, fallback = iif(fallback IS NULL, 'other', NULL);
UPDATE steering SET failures = failures + 1;
UPDATE queue SET llvm = '19.1.7';
UPDATE coverage SET bits = bits >> 1;
UPDATE progress SET runs = runs + 1, positions = positions - 1;
INSERT INTO examples SELECT finding, llvm, 'other', '', llc_args, types, message, ir FROM cases GROUP BY finding;
