#include "db/overview.h"

#include "db/sql.h"

json_t *overview_progress(Store *store, GError **error)
{
    return sql_read(store,
                    "SELECT target, llvm, started + sample.seconds * 1000000 AS time_us, positions, opcodes "
                    "FROM (SELECT *, row_number() OVER (PARTITION BY campaign, target ORDER BY seconds DESC) "
                    "      AS from_end FROM progress) AS sample "
                    "JOIN campaigns ON id = campaign "
                    "WHERE (from_end - 1) % (SELECT 1 + count(*) / 4000 FROM progress) = 0 "
                    "ORDER BY time_us, target",
                    NULL, error);
}

json_t *overview_support(Store *store, GError **error)
{
    return sql_read(
        store,
        "SELECT llvm, llc_args AS llc_args_json, min(target) AS target, operation, "
        "  count(*) AS forms, json_group_array(json_array(types, kind, verdict, finding, fallback)) "
        "  FILTER (WHERE kind != 'ok') AS failures_json "
        "FROM support GROUP BY llvm, llc_args, operation ORDER BY 3, 1, llc_args, operation",
        NULL, error);
}
