#include "db/schema.h"

/* Every key is made of content, never a row number, so that databases can be merged. */
const char *const schema_steps[] = {
    "CREATE TABLE campaigns (\n"
    "  id TEXT PRIMARY KEY, command TEXT NOT NULL, llvm TEXT NOT NULL, targets TEXT NOT NULL,\n"
    "  seed INTEGER, started INTEGER NOT NULL, seconds REAL NOT NULL DEFAULT 0,\n"
    "  runs INTEGER NOT NULL DEFAULT 0, shard INTEGER NOT NULL DEFAULT 1,\n"
    "  shards INTEGER NOT NULL DEFAULT 1);\n"

    "CREATE TABLE findings (\n"
    "  id TEXT PRIMARY KEY, scheme INTEGER NOT NULL, first_seen INTEGER NOT NULL,\n"
    "  last_seen INTEGER NOT NULL, first_campaign TEXT NOT NULL, state TEXT NOT NULL DEFAULT 'new',\n"
    "  note TEXT, marked INTEGER NOT NULL DEFAULT 0, noted INTEGER NOT NULL DEFAULT 0, fixed_in TEXT);\n"

    "CREATE TABLE aliases (alias TEXT PRIMARY KEY, finding TEXT NOT NULL);\n"

    "CREATE TABLE cases (\n"
    "  finding TEXT NOT NULL, llvm TEXT NOT NULL, llc_args TEXT NOT NULL, types TEXT NOT NULL,\n"
    "  target TEXT NOT NULL, title TEXT NOT NULL, kind TEXT NOT NULL, signature TEXT NOT NULL,\n"
    "  message TEXT NOT NULL, pass TEXT NOT NULL, log TEXT NOT NULL, backtrace TEXT, operation TEXT,\n"
    "  ir TEXT NOT NULL, size INTEGER NOT NULL, flaky INTEGER NOT NULL, verdict TEXT, needs TEXT,\n"
    "  evidence TEXT, fallback TEXT,\n"
    "  rank TEXT GENERATED ALWAYS AS (printf('%d %d %08d %08d %04d', flaky,\n"
    "    CASE verdict WHEN 'bug' THEN 0 WHEN 'gap' THEN 1 WHEN 'needs-feature' THEN 2\n"
    "      WHEN 'unsupported' THEN 3 ELSE 4 END,\n"
    "    size, length(ir), length(llc_args))),\n"
    "  PRIMARY KEY (finding, llvm, llc_args, types));\n"

    "CREATE TABLE counts (\n"
    "  finding TEXT NOT NULL, campaign TEXT NOT NULL, count INTEGER NOT NULL,\n"
    "  PRIMARY KEY (finding, campaign)) WITHOUT ROWID;\n"

    "CREATE TABLE sightings (\n"
    "  finding TEXT NOT NULL, llvm TEXT NOT NULL, seen INTEGER NOT NULL,\n"
    "  PRIMARY KEY (finding, llvm)) WITHOUT ROWID;\n"

    "CREATE TABLE results (\n"
    "  finding TEXT NOT NULL, llvm TEXT NOT NULL, kind TEXT NOT NULL, message TEXT NOT NULL,\n"
    "  tried INTEGER NOT NULL, PRIMARY KEY (finding, llvm)) WITHOUT ROWID;\n"

    "CREATE TABLE support (\n"
    "  llvm TEXT NOT NULL, llc_args TEXT NOT NULL, form TEXT NOT NULL, target TEXT NOT NULL,\n"
    "  operation TEXT NOT NULL, types TEXT NOT NULL, kind TEXT NOT NULL, finding TEXT, verdict TEXT,\n"
    "  needs TEXT, fallback TEXT, tried INTEGER NOT NULL,\n"
    "  PRIMARY KEY (llvm, llc_args, form)) WITHOUT ROWID;\n"

    "CREATE TABLE steering (\n"
    "  llvm TEXT NOT NULL, llc_args TEXT NOT NULL, trait INTEGER NOT NULL, failures INTEGER NOT NULL,\n"
    "  PRIMARY KEY (llvm, llc_args, trait)) WITHOUT ROWID;\n"

    "CREATE TABLE queue (\n"
    "  triple TEXT NOT NULL, hash TEXT NOT NULL, llvm TEXT NOT NULL, llc_args TEXT NOT NULL,\n"
    "  ir TEXT NOT NULL, PRIMARY KEY (triple, hash));\n"

    "CREATE TABLE coverage (\n"
    "  library TEXT NOT NULL, triple TEXT NOT NULL, word INTEGER NOT NULL, bits INTEGER NOT NULL,\n"
    "  PRIMARY KEY (library, triple, word)) WITHOUT ROWID;\n"

    "CREATE TABLE progress (\n"
    "  campaign TEXT NOT NULL, target TEXT NOT NULL, seconds INTEGER NOT NULL, runs INTEGER NOT NULL,\n"
    "  positions INTEGER NOT NULL, opcodes INTEGER NOT NULL, findings INTEGER NOT NULL,\n"
    "  PRIMARY KEY (campaign, target, seconds)) WITHOUT ROWID;\n",

    /* Notes become a set, and what replay concludes is kept apart from what people say. */
    "CREATE TABLE notes (\n"
    "  finding TEXT NOT NULL, noted INTEGER NOT NULL, note TEXT NOT NULL,\n"
    "  replaced INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (finding, noted, note)) WITHOUT ROWID;\n"
    "CREATE TABLE fixes (\n"
    "  finding TEXT NOT NULL, marked INTEGER NOT NULL, llvm TEXT NOT NULL, found INTEGER NOT NULL,\n"
    "  PRIMARY KEY (finding, marked)) WITHOUT ROWID;\n"
    "INSERT INTO fixes SELECT id, 0, fixed_in, marked FROM findings\n"
    "  WHERE state = 'fixed' AND note = 'compiles on LLVM ' || fixed_in;\n"
    "UPDATE findings SET (state, marked, note, fixed_in) = ('new', 0, NULL, NULL)\n"
    "  WHERE id IN (SELECT finding FROM fixes);\n"
    "INSERT INTO notes SELECT id, noted, note, 0 FROM findings WHERE note NOTNULL;\n"
    "ALTER TABLE findings DROP COLUMN note;\n"
    "ALTER TABLE findings DROP COLUMN noted;\n"
    /* A case has its oracle and its site, and what is folded into a finding leaves an example. */
    "ALTER TABLE cases ADD COLUMN oracle TEXT NOT NULL DEFAULT 'compile';\n"
    "ALTER TABLE cases ADD COLUMN site TEXT;\n"
    "UPDATE cases SET oracle = 'validator' WHERE message LIKE '% rejects the output: %';\n"
    "UPDATE cases SET site = replace(substr(backtrace, instr(backtrace, '+0x') + 3, 17), char(10), ' ')\n"
    "  WHERE kind = 'signal' AND message NOT LIKE '%stack overflow%';\n"
    "UPDATE cases SET site = substr(site, 1, instr(site, ' ') - 1);\n"
    "CREATE TABLE examples (\n"
    "  finding TEXT NOT NULL, llvm TEXT NOT NULL, operation TEXT NOT NULL, site TEXT NOT NULL,\n"
    "  llc_args TEXT NOT NULL, types TEXT NOT NULL, message TEXT NOT NULL, ir TEXT NOT NULL,\n"
    "  PRIMARY KEY (finding, llvm, operation, site));\n"
    /* A finding has the cause of its first case with the gravest verdict. `cause_rank` is those two. */
    "ALTER TABLE findings ADD COLUMN cause TEXT NOT NULL DEFAULT '';\n"
    "ALTER TABLE findings ADD COLUMN cause_rank TEXT NOT NULL DEFAULT '9';\n"
    "UPDATE findings SET (cause, cause_rank) = (SELECT coalesce(cause_id(json_object('id', finding,\n"
    "    'target', target, 'llc_args', json(llc_args), 'kind', kind, 'oracle', oracle, 'site', site,\n"
    "    'signature', signature, 'message', message, 'pass', pass, 'log', log, 'backtrace', backtrace,\n"
    "    'operation', operation, 'ir', ir, 'verdict', verdict)), 'c-' || substr(finding, 1, 10)),\n"
    "  printf('%s %018d', substr(rank, 3, 1), first_seen)\n"
    "  FROM cases WHERE finding = findings.id ORDER BY rank, ir, llc_args LIMIT 1)\n"
    "  WHERE id IN (SELECT finding FROM cases);\n"
    "CREATE INDEX findings_by_cause ON findings (cause);\n"
    "CREATE TABLE cause_marks (\n"
    "  key TEXT PRIMARY KEY, marked INTEGER NOT NULL, state TEXT NOT NULL, fixed_in TEXT);\n"
    "ALTER TABLE cases ADD COLUMN trials TEXT;\n"
    "ALTER TABLE cases ADD COLUMN witness TEXT;\n",
};

const size_t schema_version = sizeof schema_steps / sizeof schema_steps[0];
