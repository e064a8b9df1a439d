triage(1)

# NAME

triage - find, judge, reduce and work around LLVM back-end failures

# SYNOPSIS

*triage* _command_ [_option_...] [_operand_...] [*--* _llc-flag_...]

# DESCRIPTION

*triage* finds the IR that an LLVM back end cannot compile, or compiles to wrong
code. It says whose fault it is, reduces it, keeps it in a database, and works
around it. It loads any libLLVM from version 15 on, with no rebuild of LLVM.

Results go to standard output and progress to standard error. The file name *-*
is standard input or output. *triage* _command_ *--help* lists the options that
a command takes, with an example, and *triage --version* prints the version.

# COMMANDS

## triage fuzz

Run or resume a campaign. Without a limit it goes on until it is interrupted.
Without a target it takes every GPU target, and every profile of *--profiles*.

*--time* _time_
	Stop after so long: 30s, 10m, 8h, 1h30m.

*--runs* _n_
	Stop after _n_ generated functions.

*--seed* _n_
	Seed the generator. The default is random.

*--engine* _name_
	*builtin* (the default), *afl* or *libfuzzer*.

*--seeds* _dir_
	Start from the .ll and .bc files in _dir_ too.

*--fixed*
	Vary neither CPU, features, optimization level nor selector.

*--no-feedback*
	Measure coverage, but do not follow it.

*--blocks*
	Count the basic blocks of libLLVM too, and follow them. In campaigns of
	minutes that has found no more causes.

*--no-target-intrinsics*
	Write only generic IR.

*--fail-on-new*
	Exit 1 if a bug or a gap is new, or a fixed one is back.

## triage sweep

Try every operation on every type, and print the support matrix. Failures
become findings.

*--baseline* _file_
	Compare with an earlier *sweep --json*, and exit 1 on a change.

*--all*
	List every result, not only bugs and gaps.

*--matrix-only*
	Only tell what compiles: no findings, verdicts or oldest CPUs.

*--skipped*
	Only list the intrinsics that are not tried, and why.

## triage coverage

For each target and selector, give the patterns that campaigns reached out of
the total, and list the rest.

*--all*
	List every pattern that was never reached.

## triage compare _before_ _after_

Search for what one build of LLVM breaks or fixes in another, and exit 1 for a
regression. A build is a major version or a libLLVM. *--time* (by default 5m),
*--runs*, *--seed* and *--fixed* are as for *fuzz*.

*--corpus* _dir_
	Start with the cases in _dir_, besides the database's queue and findings.

*-o*, *--output* _dir_
	Write each regression's case there.

## triage check _file_...

List every failure in your own modules, with source lines. A _file_ is IR text,
bitcode, an archive, a source file, a compile_commands.json, or a folder of
them. Findings are stored only with *--db*.

*--cpu* _name_
	Compile for this CPU, whatever the files say. Two are compared.

*--cflags* _flags_
	Further flags for clang.

*--clang* _path_
	The clang for source files.

*--sarif* _file_
	Also write SARIF 2.1.0.

*--validate*
	Also report output that *ptxas* or *spirv-val* rejects.

*--log* _file_
	In place of modules, read a compiler's error and build a case that gives it.

## triage reduce _file_

Minimize one failing module. The result fails in the same way and has a RUN
line.

*-o*, *--output* _file_
	Write there, not to standard output.

## triage lower _file_

Replace the operations that a target cannot compile by plain IR that calls no
library. If failures remain it exits 1, and still writes the module.

*-o*, *--output* _file_
	Write there, as bitcode if the name ends in .bc.

*--force* _op_[:_type_],...
	Expand these without trying: pow, frem:double, or *all*.

*--try*
	With *--force*, go on to expand whatever still fails.

*--maths* _mode_
	What a maths function becomes: *exact* (the default), *fast* or *vendor*.

*--vendor-library* _file_
	With *--maths vendor*, the libdevice or OCML bitcode to link.

*--list*
	Print the requests that give this result, not the module.

## triage plugin

Print the path of the pass plugin, for *clang -fpass-plugin=* and
*opt -load-pass-plugin=*. It takes *--maths*, as *lower* does.

*--whole*
	Also try each module whole, for failures that no operation causes alone.

## triage verify [_id_...]

Check that the expansions remove the stored findings.

*--values*
	Instead, run the expansions against exact references: on this machine, or as
	compiled for *-t*. The options below go with it.

*--ops* _glob_,...
	Only these operations.

*--types* _glob_,...
	Only these types.

*--samples* _n_
	Random inputs for each operation and type.

*--seed* _n_
	Their seed.

*--all-floats*
	Try all 2^32 inputs where the one operand is a float.

*--optimize*
	Run *opt -O2* on each expansion first.

*--poison*
	Try poison and undef operands and lanes.

*--fallback* _path_
	Check this build of libisel-fallback.

## triage list

List the causes, the most worth fixing first. A cause is the findings that one
patch would fix.

*-a*, *--all*
	Also list low priorities, needs-feature and unsupported.

*--findings*
	A row for each finding.

*--causes*
	With *--json*, an object for each cause.

## triage show _id_

Print a cause or a finding as a bug report in Markdown, having run what it
says. The start of an id is enough.

*--ir*
	Print only the reduced case, with its RUN line.

*--test*
	Print a lit test for LLVM's own suite.

## triage mark _id_ _state_ [_url_|_note_]

Set the state of a cause or a finding: *new*, *reported*, *wontfix*, *duplicate*
or *fixed*.

*--in* _version_
	With *fixed*, the first LLVM that has the fix.

## triage export _dir_

Add findings to a folder as .ll files, ready for *replay*. What was edited,
renamed or deleted there stays so.

*--label* _name_
	As for *replay*.

*--queue*
	Write the inputs kept for coverage instead.

## triage replay _path_...

Replay .ll files against their expected results, and exit 1 on a change.
With *--db* and no _path_, try the stored findings and mark those that are fixed.

*--update*
	Write today's results into the files.

*--accept* _status_,...
	Write only the results that are *fixed*, *changed*, *regressed* or *new*.

*--strict*
	Also fail on a case that is skipped, or expects nothing of this LLVM.

*--junit* _file_
	Also write JUnit XML.

*--label* _name_
	The name of this LLVM in EXPECT lines. The default is its major version.

## triage report

Write the database as one self-contained HTML page.

*-o*, *--output* _file_
	The page to write. The default is triage.html.

## triage merge _db_...

Join databases into that of *--db*. Neither their order nor merging one again
changes the result.

*--fail-on-new*
	Exit 1 if a bug or a gap is new, or a fixed one is back.

## triage doctor

Say which executors and validators work here, and how to install the rest.

## triage targets

List the target profiles, or one target's CPUs and features.

## triage gen

Print one generated module.

*--seed* _n_
	Seed the generator. The default is 0.

*--size* _n_
	Write about _n_ operations.

*--no-target-intrinsics*
	Write only generic IR.

# SHARED OPTIONS

## Compiler and target

*--llvm* _n_|_path_
	A major version, or a libLLVM. The default is the newest installed. For
	*check*, *show* and *replay* it may be repeated, or be *all*.

*--llc* _path_
	Run this *llc* in place of a libLLVM.

*-t*, *--target* _name_
	A profile, *gpu* or *all*; may be repeated. A target may also be spelt as
	for *llc*(1): *-mtriple=*, *-march=*, *-mcpu=*, *-mattr=*, *-O0* to *-O3*,
	*-global-isel*, *-relocation-model=*, and further flags after *--*.

*--oracle* _list_
	What to ask besides whether it compiles: *object*, *validator*, *verifier*,
	*values*, *all* or *none*. The default is *all* for *fuzz*. What a file's
	ORACLE and RUN lines ask for is added. *values* runs the code.

*--executor* _command_
	Run the code with this command, for the oracle *values*.

*--override-attributes*
	Ignore the CPU and features that a module's functions name.

*--profiles* _file_
	Read further profiles.

*--timeout* _seconds_
	CPU time after which a case counts as hanging.

*--memory* _mib_
	Memory that a case may use.

*-j*, *--jobs* _n_
	Compile in _n_ processes. The default is one for each core.

*--shard* _i_/_n_
	Do part _i_ of _n_, counting from 1.

## Aiming

These are for *fuzz*, *sweep* and *compare*.

*--ops* _glob_,...
	Only these operations, overloads or builtins of clang. *!*_glob_ leaves out.

*--types* _glob_,...
	Only operations on these types.

*--not-in* _n_|_path_
	Only the intrinsics that this other LLVM lacks.

## Choosing findings

*-t*, *--target* _name_
	Only those seen on this target.

*--verdict* _verdict_
	Only those with this verdict.

*--kind* _kind_
	Only those that end this way: *cannot-select*, *signal*, *hang* and so on.

*--state* _state_
	Only those in this state.

*--ops* _glob_
	Only these operations.

*--cause* _id_
	Only the findings of this cause.

*--new*
	Only what the last campaign added, or saw return.

## Database and output

*--db* _file_
	The database. The default is triage.db.

*--json*
	Print JSON.

*-h*, *--help*
	Print the command's options.

# VERDICTS

*bug*
	Valid IR that crashes, hangs, cannot be selected or gives wrong code. Worth
	reporting.

*gap*
	It needs a runtime routine that the target lacks.

*needs-feature*
	It compiles with another CPU or an added feature.

*unsupported*
	The target is not meant to compile it.

# EXIT STATUS

*0*
	Done, even if a campaign found crashes.

*1*
	The thing checked does not hold.

*2*
	Bad usage or input, or *triage* itself failed.

# ENVIRONMENT

*TRIAGE_LLVM_DIRS*
	The folders in which to look for libLLVM, with colons between, in place of
	the system's.

*TRIAGE_PLUGIN_LLVM*
	The libLLVM for the plugin's trials, where its host has LLVM linked in.

*TRIAGE_TRACE*
	If set, a campaign says on standard error where its time goes.

*TRIAGE_VENDOR_LIBRARY*
	The plugin's *--vendor-library*.

*XDG_CACHE_HOME*
	Holds what was read from each LLVM and the plugin's answers, and is safe to
	delete. The default is ~/.cache.

# EXAMPLES

Fuzz two back ends overnight, and read the result:

	triage fuzz --time 8h -t amdgcn -t nvptx64++
triage report -o night.html

Find out why a kernel does not compile, and work around it:

	triage check kernel.ll++
triage lower kernel.ll -o lowered.ll

# SEE ALSO

*llc*(1), and the manual in share/doc/isel-triage under the installation's
prefix.
