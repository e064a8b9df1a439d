-- Two nights with 40,000 findings of 10,000 causes, of which the last 100 are new, and a sweep of 13,000 forms on two targets.
DELETE FROM campaigns; DELETE FROM findings; DELETE FROM cases; DELETE FROM support; DELETE FROM progress;
INSERT INTO campaigns (id, command, llvm, targets, seed, started, seconds, runs) VALUES
  ('first', 'fuzz', '22.1.0', '["odd"]', 1, 1e15, 14400, 10),
  ('second', 'fuzz', '22.1.0', '["odd"]', 2, 1e15 + 864e8, 14400, 10);
INSERT INTO progress (campaign, target, seconds, runs, positions, opcodes, findings)
  SELECT id, 'odd', value, value, seed * 10000 + value, seed * 100, 0 FROM campaigns, generate_series(1, 7001);

INSERT INTO findings (id, scheme, first_seen, last_seen, first_campaign, cause)
  SELECT printf('%012x', value), 1, 1e15 + iif(value > 39900, 864e8 + value * 1e3, value * 1e5), 1e15 + 1e11,
         iif(value > 39900, 'second', 'first'), printf('c-%010x', (value - 1) / 4)
  FROM generate_series(1, 40000);
INSERT INTO counts SELECT id, first_campaign, 1 FROM findings;
INSERT INTO cases (finding, llvm, llc_args, types, target, title, kind, signature, message, pass, log, ir, size,
                   flaky, verdict, fallback)
  SELECT printf('%012x', value), '22.1.0', '["-mtriple=mipsel"]', 'i32', iif(value % 2, 'odd', 'even'),
         'failure ' || value, 'fatal', 's', 'm', 'p', 'a log', printf('ret i32 %d ; end', value), 1, 0,
         iif((value - 1) / 4 % 10, 'bug', 'gap'), iif(value % 200 IN (0, 2, 4), 'pow', NULL)
  FROM generate_series(1, 40000);

-- Of each operation's 10 forms, 4 fail on `even`, and `lower` cures 3 of those.
INSERT INTO support (llvm, llc_args, form, target, operation, types, kind, finding, verdict, fallback, tried)
  SELECT '22.1.0', json_array('-mcpu=' || name), value, name, printf('op%04d', value / 10), 'i' || (value % 10),
         iif(fails, 'fatal', 'ok'), iif(fails, '000000000002', NULL), iif(fails, 'gap', NULL),
         iif(fails AND value % 10 < 3, 'split', NULL), 0
  FROM (SELECT value, name, name = 'even' AND value % 10 < 4 AS fails
        FROM generate_series(0, 12999), (SELECT 'odd' AS name UNION SELECT 'even'));

-- Markup wherever the first finding has text.
CREATE TEMP TABLE markup AS SELECT '</script><!--<script><img src=x onerror=alert(1)>&amp; {{data}} é' AS text;
UPDATE cases SET title = text, ir = text, log = text, backtrace = text, evidence = text, types = text, pass = text
  FROM markup WHERE finding = '000000000001';
UPDATE findings SET state = 'reported' WHERE id = '000000000001';
INSERT INTO notes VALUES ('000000000001', 1, 'javascript:alert(1)', 0);
UPDATE support SET operation = text, types = text FROM markup WHERE operation = 'op0000';
INSERT INTO results (finding, llvm, kind, message, tried) VALUES
  ('000000000001', '19.1.7', 'ok', '', 0), ('000000000001', '22.1.0', 'fatal', 'm', 0);
