PRAGMA application_id = 1769170284; PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE campaigns (
  id TEXT PRIMARY KEY, command TEXT NOT NULL, llvm TEXT NOT NULL, targets TEXT NOT NULL,
  seed INTEGER, started INTEGER NOT NULL, seconds REAL NOT NULL DEFAULT 0,
  runs INTEGER NOT NULL DEFAULT 0, shard INTEGER NOT NULL DEFAULT 1,
  shards INTEGER NOT NULL DEFAULT 1);
INSERT INTO campaigns VALUES('a0948bd7-2436-4ac1-a263-35af51ac1069','sweep','22.1.8','["nvptx64"]',0,1798203218289261,2.5981519999999997949,23,1,1);
INSERT INTO campaigns VALUES('fc332869-1732-4a64-980d-64c585c8d39e','fuzz','22.1.8','["nvptx64"]',1,1798203221573187,0.80264599999999997059,5,1,1);
INSERT INTO campaigns VALUES('e494fd2f-9c80-40ca-84e9-c4bce5730e0e','sweep','22.1.8','["nvptx64"]',0,1798203967661565,1.7021399999999999863,18,1,1);
CREATE TABLE findings (
  id TEXT PRIMARY KEY, scheme INTEGER NOT NULL, first_seen INTEGER NOT NULL,
  last_seen INTEGER NOT NULL, first_campaign TEXT NOT NULL, state TEXT NOT NULL DEFAULT 'new',
  note TEXT, marked INTEGER NOT NULL DEFAULT 0, noted INTEGER NOT NULL DEFAULT 0, fixed_in TEXT);
INSERT INTO findings VALUES('47a9f9c6bff9',1,1798203220884768,1798203220885255,'a0948bd7-2436-4ac1-a263-35af51ac1069','reported','https://github.com/llvm/llvm-project/pull/185883',1798203967011993,1798203967011993,NULL);
INSERT INTO findings VALUES('7fb720d999dd',1,1798203220885382,1798203220885429,'a0948bd7-2436-4ac1-a263-35af51ac1069','wontfix','needs a newer CPU',1798203967120541,1798203967120541,NULL);
INSERT INTO findings VALUES('0f31f7b03769',1,1798203220885456,1798203969348522,'a0948bd7-2436-4ac1-a263-35af51ac1069','new',NULL,0,0,NULL);
INSERT INTO findings VALUES('2bd8ad52e728',1,1798203220885720,1798203969345599,'a0948bd7-2436-4ac1-a263-35af51ac1069','fixed',NULL,1798203967057173,0,'22');
INSERT INTO findings VALUES('639085bbe35a',1,1798203222120017,1798203222120121,'fc332869-1732-4a64-980d-64c585c8d39e','new',NULL,0,0,NULL);
INSERT INTO findings VALUES('fcb9b8c8fafb',1,1798203222328512,1798203222328576,'fc332869-1732-4a64-980d-64c585c8d39e','new',NULL,0,0,NULL);
CREATE TABLE aliases (alias TEXT PRIMARY KEY, finding TEXT NOT NULL);
INSERT INTO aliases VALUES('00000000a11a','47a9f9c6bff9');
CREATE TABLE cases (
  finding TEXT NOT NULL, llvm TEXT NOT NULL, llc_args TEXT NOT NULL, types TEXT NOT NULL,
  target TEXT NOT NULL, title TEXT NOT NULL, kind TEXT NOT NULL, signature TEXT NOT NULL,
  message TEXT NOT NULL, pass TEXT NOT NULL, log TEXT NOT NULL, backtrace TEXT, operation TEXT,
  ir TEXT NOT NULL, size INTEGER NOT NULL, flaky INTEGER NOT NULL, verdict TEXT, needs TEXT,
  evidence TEXT, fallback TEXT,
  rank TEXT GENERATED ALWAYS AS (printf('%d %d %08d %08d %04d', flaky,
    CASE verdict WHEN 'bug' THEN 0 WHEN 'gap' THEN 1 WHEN 'needs-feature' THEN 2
      WHEN 'unsupported' THEN 3 ELSE 4 END,
    size, length(ir), length(llc_args))),
  PRIMARY KEY (finding, llvm, llc_args, types));
INSERT INTO cases VALUES('47a9f9c6bff9','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','void','nvptx64','[NVPTX] Unsupported scope "Thread" for seq_cst fence','fatal','Unsupported scope "Thread" for fence.','Unsupported scope "Thread" for seq_cst fence.','NVPTX DAG->DAG Pattern Instruction Selection','LLVM ERROR: Unsupported scope "Thread" for seq_cst fence.',NULL,'fence',replace('define void @f() {\n  fence syncscope("singlethread") seq_cst\n  ret void\n}\n','\n',char(10)),2,0,'bug',NULL,'The IR is valid, needs no runtime routine, compiles with no other CPU or feature, and the back end gives no clean diagnostic.',NULL);
INSERT INTO cases VALUES('7fb720d999dd','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','void','nvptx64','[NVPTX] fence: NVPTX SM architecture "800" and PTX version "87" do not support .clust','fatal','NVPTX SM architecture "N" and PTX version "N" do not support .cluster scope fence. Requires SM >= N and PTX >= N.','NVPTX SM architecture "800" and PTX version "87" do not support .cluster scope fence. Requires SM >= 90 and PTX >= 78.','NVPTX DAG->DAG Pattern Instruction Selection','LLVM ERROR: NVPTX SM architecture "800" and PTX version "87" do not support .cluster scope fence. Requires SM >= 90 and PTX >= 78.',NULL,'fence',replace('define void @f() {\n  fence syncscope("cluster") seq_cst\n  ret void\n}\n','\n',char(10)),2,0,'needs-feature','["-mcpu=sm_90"]','The same IR compiles with `-mcpu=sm_90`.',NULL);
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','float','nvptx64','[NVPTX] No library routine for llvm.exp.f32','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define float @f(float %a0) {\n  %v0 = call float @llvm.exp.f32(float %a0)\n  ret float %v0\n}\n\ndeclare float @llvm.exp.f32(float)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','exp');
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','half','nvptx64','[NVPTX] No library routine for llvm.exp.f16','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define half @f(half %a0) {\n  %v0 = call half @llvm.exp.f16(half %a0)\n  ret half %v0\n}\n\ndeclare half @llvm.exp.f16(half)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','promote');
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','bfloat','nvptx64','[NVPTX] No library routine for llvm.exp.bf16','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define bfloat @f(bfloat %a0) {\n  %v0 = call bfloat @llvm.exp.bf16(bfloat %a0)\n  ret bfloat %v0\n}\n\ndeclare bfloat @llvm.exp.bf16(bfloat)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','promote');
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','double','nvptx64','[NVPTX] No library routine for llvm.exp.f64','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define double @f(double %a0) {\n  %v0 = call double @llvm.exp.f64(double %a0)\n  ret double %v0\n}\n\ndeclare double @llvm.exp.f64(double)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','exp');
INSERT INTO cases VALUES('2bd8ad52e728','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','fp128','nvptx64','[NVPTX] No library routine for llvm.exp.f128','no-libcall','unsupported library call operation','unsupported library call operation','NVPTX DAG->DAG Pattern Instruction Selection','LLVM ERROR: unsupported library call operation',NULL,'llvm.exp',replace('define fp128 @f(fp128 %a0) {\n  %v0 = call fp128 @llvm.exp.f128(fp128 %a0)\n  ret fp128 %v0\n}\n\ndeclare fp128 @llvm.exp.f128(fp128)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.',NULL);
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','<2 x half>','nvptx64','[NVPTX] No library routine for llvm.exp.v2f16','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define <2 x half> @f(<2 x half> %a0) {\n  %v0 = call <2 x half> @llvm.exp.v2f16(<2 x half> %a0)\n  ret <2 x half> %v0\n}\n\ndeclare <2 x half> @llvm.exp.v2f16(<2 x half>)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','split, promote');
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','<2 x bfloat>','nvptx64','[NVPTX] No library routine for llvm.exp.v2bf16','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define <2 x bfloat> @f(<2 x bfloat> %a0) {\n  %v0 = call <2 x bfloat> @llvm.exp.v2bf16(<2 x bfloat> %a0)\n  ret <2 x bfloat> %v0\n}\n\ndeclare <2 x bfloat> @llvm.exp.v2bf16(<2 x bfloat>)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','split, promote');
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','<2 x float>','nvptx64','[NVPTX] No library routine for llvm.exp.v2f32','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define <2 x float> @f(<2 x float> %a0) {\n  %v0 = call <2 x float> @llvm.exp.v2f32(<2 x float> %a0)\n  ret <2 x float> %v0\n}\n\ndeclare <2 x float> @llvm.exp.v2f32(<2 x float>)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','split, exp');
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','<2 x double>','nvptx64','[NVPTX] No library routine for llvm.exp.v2f64','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define <2 x double> @f(<2 x double> %a0) {\n  %v0 = call <2 x double> @llvm.exp.v2f64(<2 x double> %a0)\n  ret <2 x double> %v0\n}\n\ndeclare <2 x double> @llvm.exp.v2f64(<2 x double>)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','split, exp');
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','<4 x half>','nvptx64','[NVPTX] No library routine for llvm.exp.v4f16','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define <4 x half> @f(<4 x half> %a0) {\n  %v0 = call <4 x half> @llvm.exp.v4f16(<4 x half> %a0)\n  ret <4 x half> %v0\n}\n\ndeclare <4 x half> @llvm.exp.v4f16(<4 x half>)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','split, promote');
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','<4 x bfloat>','nvptx64','[NVPTX] No library routine for llvm.exp.v4bf16','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define <4 x bfloat> @f(<4 x bfloat> %a0) {\n  %v0 = call <4 x bfloat> @llvm.exp.v4bf16(<4 x bfloat> %a0)\n  ret <4 x bfloat> %v0\n}\n\ndeclare <4 x bfloat> @llvm.exp.v4bf16(<4 x bfloat>)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','split, promote');
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','<4 x float>','nvptx64','[NVPTX] No library routine for llvm.exp.v4f32','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define <4 x float> @f(<4 x float> %a0) {\n  %v0 = call <4 x float> @llvm.exp.v4f32(<4 x float> %a0)\n  ret <4 x float> %v0\n}\n\ndeclare <4 x float> @llvm.exp.v4f32(<4 x float>)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','split, exp');
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','<4 x double>','nvptx64','[NVPTX] No library routine for llvm.exp.v4f64','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define <4 x double> @f(<4 x double> %a0) {\n  %v0 = call <4 x double> @llvm.exp.v4f64(<4 x double> %a0)\n  ret <4 x double> %v0\n}\n\ndeclare <4 x double> @llvm.exp.v4f64(<4 x double>)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','split, exp');
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','<3 x half>','nvptx64','[NVPTX] No library routine for llvm.exp.v3f16','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define <3 x half> @f(<3 x half> %a0) {\n  %v0 = call <3 x half> @llvm.exp.v3f16(<3 x half> %a0)\n  ret <3 x half> %v0\n}\n\ndeclare <3 x half> @llvm.exp.v3f16(<3 x half>)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','split, promote');
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','<3 x float>','nvptx64','[NVPTX] No library routine for llvm.exp.v3f32','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define <3 x float> @f(<3 x float> %a0) {\n  %v0 = call <3 x float> @llvm.exp.v3f32(<3 x float> %a0)\n  ret <3 x float> %v0\n}\n\ndeclare <3 x float> @llvm.exp.v3f32(<3 x float>)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','split, exp');
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','<8 x half>','nvptx64','[NVPTX] No library routine for llvm.exp.v8f16','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define <8 x half> @f(<8 x half> %a0) {\n  %v0 = call <8 x half> @llvm.exp.v8f16(<8 x half> %a0)\n  ret <8 x half> %v0\n}\n\ndeclare <8 x half> @llvm.exp.v8f16(<8 x half>)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','split, promote');
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','<8 x float>','nvptx64','[NVPTX] No library routine for llvm.exp.v8f32','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define <8 x float> @f(<8 x float> %a0) {\n  %v0 = call <8 x float> @llvm.exp.v8f32(<8 x float> %a0)\n  ret <8 x float> %v0\n}\n\ndeclare <8 x float> @llvm.exp.v8f32(<8 x float>)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','split, exp');
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','<1 x float>','nvptx64','[NVPTX] No library routine for llvm.exp.v1f32','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define <1 x float> @f(<1 x float> %a0) {\n  %v0 = call <1 x float> @llvm.exp.v1f32(<1 x float> %a0)\n  ret <1 x float> %v0\n}\n\ndeclare <1 x float> @llvm.exp.v1f32(<1 x float>)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','split, exp');
INSERT INTO cases VALUES('639085bbe35a','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','i32','nvptx64','[NVPTX] llvm.vp.cttz.elts.i32.v2i1: Do not know how to scalarize this operator''s operand','legalize','Do not know how to legalize a vector','Do not know how to scalarize this operator''s operand!','NVPTX DAG->DAG Pattern Instruction Selection','LLVM ERROR: Do not know how to scalarize this operator''s operand!',NULL,'llvm.vp.cttz.elts',replace('define i32 @f(<2 x i1> %a0, <2 x i1> %a1, i32 %a2) {\n  %v0 = call i32 @llvm.vp.cttz.elts.i32.v2i1(<2 x i1> %a0, i1 false, <2 x i1> %a1, i32 %a2)\n  ret i32 %v0\n}\n\ndeclare i32 @llvm.vp.cttz.elts.i32.v2i1(<2 x i1>, i1 immarg, <2 x i1>, i32)\n','\n',char(10)),2,0,'bug',NULL,'The IR is valid, needs no runtime routine, and the back end gives no clean diagnostic.','lanes');
INSERT INTO cases VALUES('fcb9b8c8fafb','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','<2 x float>','nvptx64','[NVPTX] Cannot select llvm.sincos.f32','cannot-select','Cannot select: fsin','Cannot select: t1: f32 = fsin t2','NVPTX DAG->DAG Pattern Instruction Selection',replace('LLVM ERROR: Cannot select: t1: f32 = fsin t2\n  t2: f32,ch = load<(dereferenceable invariant load (s32), addrspace 101)> t3, ExternalSymbol:i64''f_param_0'', undef:i64\nIn function: f','\n',char(10)),NULL,'llvm.sincos',replace('define { float, float } @f(float %a0) {\n  %v0 = call { float, float } @llvm.sincos.f32(float %a0)\n  ret { float, float } %v0\n}\n\ndeclare { float, float } @llvm.sincos.f32(float)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','sincos');
CREATE TABLE counts (
  finding TEXT NOT NULL, campaign TEXT NOT NULL, count INTEGER NOT NULL,
  PRIMARY KEY (finding, campaign)) WITHOUT ROWID;
INSERT INTO counts VALUES('0f31f7b03769','a0948bd7-2436-4ac1-a263-35af51ac1069',17);
INSERT INTO counts VALUES('0f31f7b03769','e494fd2f-9c80-40ca-84e9-c4bce5730e0e',17);
INSERT INTO counts VALUES('0f31f7b03769','fc332869-1732-4a64-980d-64c585c8d39e',1);
INSERT INTO counts VALUES('2bd8ad52e728','a0948bd7-2436-4ac1-a263-35af51ac1069',1);
INSERT INTO counts VALUES('2bd8ad52e728','e494fd2f-9c80-40ca-84e9-c4bce5730e0e',1);
INSERT INTO counts VALUES('47a9f9c6bff9','a0948bd7-2436-4ac1-a263-35af51ac1069',1);
INSERT INTO counts VALUES('639085bbe35a','fc332869-1732-4a64-980d-64c585c8d39e',1);
INSERT INTO counts VALUES('7fb720d999dd','a0948bd7-2436-4ac1-a263-35af51ac1069',1);
INSERT INTO counts VALUES('fcb9b8c8fafb','fc332869-1732-4a64-980d-64c585c8d39e',1);
CREATE TABLE sightings (
  finding TEXT NOT NULL, llvm TEXT NOT NULL, seen INTEGER NOT NULL,
  PRIMARY KEY (finding, llvm)) WITHOUT ROWID;
INSERT INTO sightings VALUES('0f31f7b03769','22.1.8',1798203969348517);
INSERT INTO sightings VALUES('2bd8ad52e728','22.1.8',1798203969345594);
INSERT INTO sightings VALUES('47a9f9c6bff9','22.1.8',1798203220885223);
INSERT INTO sightings VALUES('639085bbe35a','22.1.8',1798203222120115);
INSERT INTO sightings VALUES('7fb720d999dd','22.1.8',1798203220885425);
INSERT INTO sightings VALUES('fcb9b8c8fafb','22.1.8',1798203222328570);
CREATE TABLE results (
  finding TEXT NOT NULL, llvm TEXT NOT NULL, kind TEXT NOT NULL, message TEXT NOT NULL,
  tried INTEGER NOT NULL, PRIMARY KEY (finding, llvm)) WITHOUT ROWID;
INSERT INTO results VALUES('0f31f7b03769','22.1.8','no-libcall','no libcall available for fexp',1798203969348531);
INSERT INTO results VALUES('2bd8ad52e728','22.1.8','no-libcall','unsupported library call operation',1798203969345608);
INSERT INTO results VALUES('47a9f9c6bff9','22.1.8','fatal','Unsupported scope "Thread" for seq_cst fence.',1798203220885328);
INSERT INTO results VALUES('639085bbe35a','22.1.8','legalize','Do not know how to scalarize this operator''s operand!',1798203222120136);
INSERT INTO results VALUES('7fb720d999dd','22.1.8','fatal','NVPTX SM architecture "800" and PTX version "87" do not support .cluster scope fence. Requires SM >= 90 and PTX >= 78.',1798203220885439);
INSERT INTO results VALUES('fcb9b8c8fafb','22.1.8','cannot-select','Cannot select: t1: f32 = fsin t2',1798203222328588);
CREATE TABLE support (
  llvm TEXT NOT NULL, llc_args TEXT NOT NULL, form TEXT NOT NULL, target TEXT NOT NULL,
  operation TEXT NOT NULL, types TEXT NOT NULL, kind TEXT NOT NULL, finding TEXT, verdict TEXT,
  needs TEXT, fallback TEXT, tried INTEGER NOT NULL,
  PRIMARY KEY (llvm, llc_args, form)) WITHOUT ROWID;
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call <1 x float> @llvm.exp.v1f32(<1 x float> %a0)','nvptx64','llvm.exp','<1 x float>','no-libcall','0f31f7b03769','gap',NULL,'split, exp',1798203969351831);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call <2 x bfloat> @llvm.exp.v2bf16(<2 x bfloat> %a0)','nvptx64','llvm.exp','<2 x bfloat>','no-libcall','0f31f7b03769','gap',NULL,'split, promote',1798203969351707);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call <2 x double> @llvm.exp.v2f64(<2 x double> %a0)','nvptx64','llvm.exp','<2 x double>','no-libcall','0f31f7b03769','gap',NULL,'split, exp',1798203969351731);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call <2 x float> @llvm.exp.v2f32(<2 x float> %a0)','nvptx64','llvm.exp','<2 x float>','no-libcall','0f31f7b03769','gap',NULL,'split, exp',1798203969351720);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call <2 x half> @llvm.exp.v2f16(<2 x half> %a0)','nvptx64','llvm.exp','<2 x half>','no-libcall','0f31f7b03769','gap',NULL,'split, promote',1798203969351673);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call <3 x float> @llvm.exp.v3f32(<3 x float> %a0)','nvptx64','llvm.exp','<3 x float>','no-libcall','0f31f7b03769','gap',NULL,'split, exp',1798203969351798);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call <3 x half> @llvm.exp.v3f16(<3 x half> %a0)','nvptx64','llvm.exp','<3 x half>','no-libcall','0f31f7b03769','gap',NULL,'split, promote',1798203969351787);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call <4 x bfloat> @llvm.exp.v4bf16(<4 x bfloat> %a0)','nvptx64','llvm.exp','<4 x bfloat>','no-libcall','0f31f7b03769','gap',NULL,'split, promote',1798203969351754);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call <4 x double> @llvm.exp.v4f64(<4 x double> %a0)','nvptx64','llvm.exp','<4 x double>','no-libcall','0f31f7b03769','gap',NULL,'split, exp',1798203969351776);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call <4 x float> @llvm.exp.v4f32(<4 x float> %a0)','nvptx64','llvm.exp','<4 x float>','no-libcall','0f31f7b03769','gap',NULL,'split, exp',1798203969351766);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call <4 x half> @llvm.exp.v4f16(<4 x half> %a0)','nvptx64','llvm.exp','<4 x half>','no-libcall','0f31f7b03769','gap',NULL,'split, promote',1798203969351743);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call <8 x float> @llvm.exp.v8f32(<8 x float> %a0)','nvptx64','llvm.exp','<8 x float>','no-libcall','0f31f7b03769','gap',NULL,'split, exp',1798203969351820);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call <8 x half> @llvm.exp.v8f16(<8 x half> %a0)','nvptx64','llvm.exp','<8 x half>','no-libcall','0f31f7b03769','gap',NULL,'split, promote',1798203969351809);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call bfloat @llvm.exp.bf16(bfloat %a0)','nvptx64','llvm.exp','bfloat','no-libcall','0f31f7b03769','gap',NULL,'promote',1798203969351633);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call double @llvm.exp.f64(double %a0)','nvptx64','llvm.exp','double','no-libcall','0f31f7b03769','gap',NULL,'exp',1798203969351647);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call float @llvm.exp.f32(float %a0)','nvptx64','llvm.exp','float','no-libcall','0f31f7b03769','gap',NULL,'exp',1798203969348546);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call fp128 @llvm.exp.f128(fp128 %a0)','nvptx64','llvm.exp','fp128','no-libcall','2bd8ad52e728','gap',NULL,NULL,1798203969351660);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','call half @llvm.exp.f16(half %a0)','nvptx64','llvm.exp','half','no-libcall','0f31f7b03769','gap',NULL,'promote',1798203969351604);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','fence seq_cst','nvptx64','fence','void','ok',NULL,NULL,NULL,NULL,1798203220886701);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','fence syncscope("block") seq_cst','nvptx64','fence','void','ok',NULL,NULL,NULL,NULL,1798203220886776);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','fence syncscope("cluster") seq_cst','nvptx64','fence','void','fatal','7fb720d999dd','needs-feature','["-mcpu=sm_90"]',NULL,1798203220886788);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','fence syncscope("device") seq_cst','nvptx64','fence','void','ok',NULL,NULL,NULL,NULL,1798203220886800);
INSERT INTO support VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]','fence syncscope("singlethread") seq_cst','nvptx64','fence','void','fatal','47a9f9c6bff9','bug',NULL,NULL,1798203220886763);
CREATE TABLE steering (
  llvm TEXT NOT NULL, llc_args TEXT NOT NULL, trait INTEGER NOT NULL, failures INTEGER NOT NULL,
  PRIMARY KEY (llvm, llc_args, trait)) WITHOUT ROWID;
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',92019236,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',790291538,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',933133982,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',1065244248,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',1193590456,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',1369462318,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',1451263860,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',1868151242,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',2788410730,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',2895594380,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',2903163856,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',2903163857,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',3168070872,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',3168070873,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',3607571512,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',3607571513,1);
INSERT INTO steering VALUES('22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',4114803386,1);
CREATE TABLE queue (
  triple TEXT NOT NULL, hash TEXT NOT NULL, llvm TEXT NOT NULL, llc_args TEXT NOT NULL,
  ir TEXT NOT NULL, PRIMARY KEY (triple, hash));
INSERT INTO queue VALUES('nvptx64-nvidia-cuda','80a60ec85203b555','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',replace('define ptx_kernel void @f(i128 %a0, ptr %a2, ptr addrspace(1) %a5, ptr addrspace(3) %a7, <8 x i8> %a10, <8 x i8> %a20, <8 x i8> %a26, <8 x i8> %a29, i32 %a32, i32 %a34) {\n  %v1 = and i128 %a0, %a0\n  %v3 = getelementptr inbounds i32, ptr %a2, i32 4096\n  %v4 = load i128, ptr %v3, align 4\n  store volatile <8 x i8> <i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4, i8 4>, ptr addrspace(1) %a5\n  %v6 = alloca [32 x double], align 64\n  %v8 = getelementptr inbounds i32, ptr addrspace(3) %a7, i32 7\n  %v9 = load i128, ptr addrspace(3) %v8, align 16\n  %v11 = call { <4 x i8>, <4 x i8> } @llvm.vector.deinterleave2.v8i8(<8 x i8> %a10)\n  %v12 = getelementptr i32, ptr addrspace(1) %a5, i32 -1\n  %v13 = load <8 x i1>, ptr addrspace(1) %v12\n  %v14 = call <8 x i1> @llvm.umin.v8i1(<8 x i1> %v13, <8 x i1> %v13)\n  %v15 = select <8 x i1> %v14, <8 x i8> %a10, <8 x i8> %a10\n  %v16 = zext nneg <8 x i8> %v15 to <8 x i16>\n  %v17 = add nuw <8 x i1> %v13, <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>\n  %v18 = sub nsw i128 %v9, %v9\n  %v19 = lshr i128 %v18, 54\n  %v21 = and <8 x i8> %a10, %a20\n  %v22 = bitcast <8 x i8> %v21 to <4 x half>\n  %v23 = fcmp oge <4 x half> %v22, %v22\n  %v24 = add nuw nsw <8 x i1> %v17, %v17\n  %v25 = and <8 x i1> %v24, %v24\n  %v27 = call <8 x i8> @llvm.umin.v8i8(<8 x i8> %a26, <8 x i8> %v21)\n  %v28 = sub nuw <8 x i8> %a10, %v27\n  %v30 = sext <8 x i8> %a29 to <8 x i64>\n  %v31 = sitofp <8 x i8> %v28 to <8 x double>\n  fence seq_cst\n  %v33 = insertelement <8 x i8> %a29, i8 3, i32 %a32\n  %v35 = call i32 @llvm.umin.i32(i32 %a34, i32 3)\n  %v36 = sub nuw i32 %v35, %v35\n  %v37 = icmp eq <8 x i8> %v33, %v33\n  %v38 = icmp sge i32 %v36, %v36\n  %v39 = sdiv i32 %v35, 513108081\n  %v40 = getelementptr i8, ptr addrspace(1) %v12, i32 2560\n  store i128 %v1, ptr addrspace(1) %v40\n  %v41 = getelementptr i8, ptr addrspace(1) %v12, i32 2624\n  store i128 %v4, ptr addrspace(1) %v41\n  %v42 = getelementptr i8, ptr addrspace(1) %a5, i32 2688\n  store ptr %v6, ptr addrspace(1) %v42\n  %v43 = getelementptr i8, ptr addrspace(1) %v42, i32 2752\n  store { <4 x i8>, <4 x i8> } %v11, ptr addrspace(1) %v43\n  %v44 = getelementptr i8, ptr addrspace(1) %v41, i32 2816\n  store <8 x i16> %v16, ptr addrspace(1) %v44\n  store volatile i128 %v19, ptr addrspace(1) %v44\n  %v45 = getelementptr i8, ptr addrspace(1) %v41, i32 2880\n  store <4 x i1> %v23, ptr addrspace(1) %v45\n  %v46 = getelementptr i8, ptr addrspace(1) %v41, i32 2944\n  store <8 x i1> %v25, ptr addrspace(1) %v46\n  %v47 = getelementptr i8, ptr addrspace(1) %v46, i32 3008\n  store <8 x i64> %v30, ptr addrspace(1) %v47\n  store volatile <8 x double> %v31, ptr addrspace(1) %v47\n  %v48 = getelementptr i8, ptr addrspace(1) %v45, i32 3072\n  store <8 x i1> %v37, ptr addrspace(1) %v48\n  store volatile i1 %v38, ptr addrspace(1) %v44\n  %v49 = getelementptr i8, ptr addrspace(1) %v46, i32 3136\n  store i32 %v39, ptr addrspace(1) %v49\n  ret void\n}\n\ndeclare { <4 x i8>, <4 x i8> } @llvm.vector.deinterleave2.v8i8(<8 x i8>) ; llvm.vector.deinterleave2\ndeclare <8 x i1> @llvm.umin.v8i1(<8 x i1>, <8 x i1>) ; llvm.umin\ndeclare <8 x i8> @llvm.umin.v8i8(<8 x i8>, <8 x i8>) ; llvm.umin\ndeclare i32 @llvm.umin.i32(i32, i32) ; llvm.umin\n','\n',char(10)));
INSERT INTO queue VALUES('nvptx64-nvidia-cuda','a0fb219fde99bcea','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_80","-mattr=+ptx87"]',replace('define i65 @f(i65 %a0, i65 %a2, <2 x bfloat> %a4, ptr addrspace(5) %a6, ptr addrspace(1) %a7) {\n  %v1 = shl i65 %a0, 0\n  %v3 = call i65 @llvm.abs.i65(i65 %a2, i1 false)\n  store <2 x bfloat> %a4, ptr addrspace(5) %a6, align 2\n  store volatile i65 %v1, ptr addrspace(1) %a7\n  ret i65 %v3\n}\n\ndeclare i65 @llvm.abs.i65(i65, i1 immarg) ; llvm.abs\n','\n',char(10)));
CREATE TABLE coverage (
  library TEXT NOT NULL, triple TEXT NOT NULL, word INTEGER NOT NULL, bits INTEGER NOT NULL,
  PRIMARY KEY (library, triple, word)) WITHOUT ROWID;
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',0,800);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',5,3072);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',6,1536);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',7,64);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',8,536870918);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',9,50331648);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',10,1048576);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',11,25165824);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',12,134217728);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',13,25165824);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',14,1048576);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',15,2048);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',16,8388610);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',17,2097152);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',18,2461257728);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',19,4);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',2316,1638400);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',2324,2504704);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',2325,32);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4261,4086945792);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4262,6147);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4264,8179392);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4282,52);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4285,201326592);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4287,1343488);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4315,432);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4316,3871342592);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4317,12582924);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4319,216);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4320,1935671296);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4321,6144);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4333,200704);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4334,483344);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4335,1835014);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4336,1835020);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4337,7077900);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4338,160);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4339,3276800);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4340,2952790016);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4341,1);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4342,33587200);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4343,12296);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4357,3221346304);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4358,114688);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4359,2148270083);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4360,2);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4362,243712);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4363,917507);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4364,25165872);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4365,160);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4395,450560);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4396,41943040);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4402,56096);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4403,1073741824);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4404,402916608);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4408,6740224);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4409,25165848);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4410,1075841026);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4411,768);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4412,12288);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4413,1074200576);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4420,201326592);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4424,75497472);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4425,512);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4432,384);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4433,192);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4435,1207961088);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4436,1);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4456,2550136832);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4457,10);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4459,1392508928);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4460,1);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4461,512);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4462,640);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4464,3932160);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4616,1146880);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4617,335544320);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',4661,758382592);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262163,512);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262172,64);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262188,134217728);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262194,2048);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262208,1048576);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262293,2097152);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262399,268435456);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262576,4096);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262583,268435456);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262597,1024);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262647,65536);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262699,262144);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262718,134217728);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262810,1073741824);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262844,2);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262868,32768);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262919,2048);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262938,8192);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262949,1048576);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',262974,4194304);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263003,2097152);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263055,8388608);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263066,4);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263088,1);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263227,8392704);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263233,8192);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263273,16);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263335,262144);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263377,2097152);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263427,128);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263501,64);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263659,512);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263737,524288);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263739,32768);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263777,524288);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263819,268435456);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263832,131072);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263858,1);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263864,524288);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',263908,131072);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',264038,32);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',264042,1);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',264165,8);
INSERT INTO coverage VALUES('22.1.8/149679336','nvptx64-nvidia-cuda',264180,268435456);
CREATE TABLE progress (
  campaign TEXT NOT NULL, target TEXT NOT NULL, seconds INTEGER NOT NULL, runs INTEGER NOT NULL,
  positions INTEGER NOT NULL, opcodes INTEGER NOT NULL, findings INTEGER NOT NULL,
  PRIMARY KEY (campaign, target, seconds)) WITHOUT ROWID;
INSERT INTO progress VALUES('fc332869-1732-4a64-980d-64c585c8d39e','nvptx64',0,5,272,45,2);
COMMIT;
