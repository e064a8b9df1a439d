# Each row of a sweep as a line: its kind, and its form in a module.
.[] | (.operand_types | to_entries | map("\(.value) %a\(.key)") | join(", ")) as $parameters
| "\(.kind) define \(.result_type) @f(\($parameters)) { "
  + if .result_type == "void" then "\(.form) ret void }" else "%v = \(.form) ret \(.result_type) %v }" end
