# From a catalogue, a module that calls every generic intrinsic, on every $stride-th of its types.
# Strict exceptions would be refused, so they are ignored.
"target datalayout = \"\(.layout)\"",
"target triple = \"\(.triple)\"",
(.intrinsics[] | select(.declarations and (.target | not)) | .choices as $choices
 | .declarations | .[range(0; length; $stride)]
 | capture("^declare (?<result>.*) @(?<name>[^(]*)\\((?<list>.*)\\) ;")
 | select(.list + .result | test("token|\\.\\.\\.") | not)
 | select(.name | test("\\.fix\\..*i1$") | not) # the first scale is too large for i1
 | [.list | split(", ") | to_entries[] | (.value | rtrimstr(" immarg")) as $type
    | if $choices[.key] then {argument: "\($type) \($choices[.key] | split("|")[0] | sub("strict"; "ignore"))"}
      else "\($type) %a\(.key)" | {argument: ., parameter: .} end] as $operands
 | (if .result == "void" then ["", "void"] else ["%r = ", "\(.result) %r"] end) as [$assignment, $returned]
 | "define \(.result) @\"calls \(.name)\"(\([$operands[].parameter // empty] | join(", "))) {",
   "  \($assignment)call \(.result) @\(.name)(\([$operands[].argument] | join(", ")))",
   "  ret \($returned)\n}")
