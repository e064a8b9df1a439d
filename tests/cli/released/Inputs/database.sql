PRAGMA application_id = 1769170284; PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE campaigns (
  id TEXT PRIMARY KEY, command TEXT NOT NULL, llvm TEXT NOT NULL, targets TEXT NOT NULL,
  seed INTEGER, started INTEGER NOT NULL, seconds REAL NOT NULL DEFAULT 0,
  runs INTEGER NOT NULL DEFAULT 0, shard INTEGER NOT NULL DEFAULT 1,
  shards INTEGER NOT NULL DEFAULT 1);
INSERT INTO campaigns VALUES('10420370-4287-4b14-81ba-eabc7a5911d9','check','16.0.6','[]',0,1798553192797052,0.28292299999999998005,3,1,1);
INSERT INTO campaigns VALUES('539a505d-b7fa-4133-9588-5de51efbfdc7','check','22.1.8','[]',0,1798553193072275,0.13316700000000000758,2,1,1);
CREATE TABLE findings (
  id TEXT PRIMARY KEY, scheme INTEGER NOT NULL, first_seen INTEGER NOT NULL,
  last_seen INTEGER NOT NULL, first_campaign TEXT NOT NULL, state TEXT NOT NULL DEFAULT 'new',
  note TEXT, marked INTEGER NOT NULL DEFAULT 0, noted INTEGER NOT NULL DEFAULT 0, fixed_in TEXT);
INSERT INTO findings VALUES('60b13c058ed3',1,1798553192873803,1798553192874062,'10420370-4287-4b14-81ba-eabc7a5911d9','fixed','compiles on LLVM 22.1.8',1798553193337793,1798553193337793,'22.1.8');
INSERT INTO findings VALUES('d2757b62738b',1,1798553192999578,1798553192999679,'10420370-4287-4b14-81ba-eabc7a5911d9','fixed','compiles on LLVM 22.1.8',1798553193288341,1798553193288341,'22.1.8');
INSERT INTO findings VALUES('1401d6125413',1,1798553193038055,1798553193038181,'10420370-4287-4b14-81ba-eabc7a5911d9','reported','it''s filed',1798553193230120,1798553193230120,NULL);
INSERT INTO findings VALUES('0f31f7b03769',1,1798553193131075,1798553193131365,'539a505d-b7fa-4133-9588-5de51efbfdc7','new',NULL,0,0,NULL);
INSERT INTO findings VALUES('e6a2d6002dac',1,1798553193180083,1798553193180187,'539a505d-b7fa-4133-9588-5de51efbfdc7','new',NULL,0,0,NULL);
CREATE TABLE aliases (alias TEXT PRIMARY KEY, finding TEXT NOT NULL);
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
INSERT INTO cases VALUES('60b13c058ed3','16.0.6','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_70"]','i128','nvptx64','[NVPTX] No library routine for sdiv i128','no-libcall','Undefined external symbol','Undefined external symbol "__divti3"','NVPTX DAG->DAG Pattern Instruction Selection','LLVM ERROR: Undefined external symbol "__divti3"',NULL,'sdiv',replace('define i128 @f(i128 %a0, i128 %a1) {\n  %v0 = sdiv i128 %a0, %a1\n  ret i128 %v0\n}\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','sdiv');
INSERT INTO cases VALUES('d2757b62738b','16.0.6','["-mtriple=bpfel","-mcpu=v1"]','i64','bpfel','[BPF] SIGSEGV in ''BPF DAG->DAG Pattern Instruction Selection'' on llvm.ctlz.i64','signal','BPF DAG->DAG Pattern Instruction Selection','SIGSEGV','BPF DAG->DAG Pattern Instruction Selection','SIGSEGV',replace('#0  libLLVM-16.so.1+0x3258c2b\n#1  libLLVM-16.so.1+0x1670526\n#2  libLLVM-16.so.1+0x166fbdc llvm::SelectionDAG::Legalize()\n#3  libLLVM-16.so.1+0x17bd220 llvm::SelectionDAGISel::CodeGenAndEmitDAG()\n#4  libLLVM-16.so.1+0x17bc7b7 llvm::SelectionDAGISel::SelectAllBasicBlocks(llvm::Function const&)\n#5  libLLVM-16.so.1+0x17ba7ef llvm::SelectionDAGISel::runOnMachineFunction(llvm::MachineFunction&)\n#6  libLLVM-16.so.1+0x1353d2b llvm::MachineFunctionPass::runOnFunction(llvm::Function&)\n#7  libLLVM-16.so.1+0x110045d llvm::FPPassManager::runOnFunction(llvm::Function&)\n','\n',char(10)),'llvm.ctlz',replace('define i64 @f(i64 %a0) {\n  %v0 = call i64 @llvm.ctlz.i64(i64 %a0, i1 true)\n  ret i64 %v0\n}\n\ndeclare i64 @llvm.ctlz.i64(i64, i1 immarg) #0\n\nattributes #0 = { nocallback }\n','\n',char(10)),2,0,'bug',NULL,'Valid IR must not crash or hang a back end.','ctlz');
INSERT INTO cases VALUES('1401d6125413','16.0.6','["-mtriple=msp430-none-elf","-mcpu=msp430"]','void','msp430','[MSP430] Cannot select fence','cannot-select','Cannot select: AtomicFence','Cannot select: t1: ch = AtomicFence t2, TargetConstant:i16<7>, TargetConstant:i16<1>','MSP430 DAG->DAG Pattern Instruction Selection',replace('LLVM ERROR: Cannot select: t1: ch = AtomicFence t2, TargetConstant:i16<7>, TargetConstant:i16<1>\n  t3: i16 = TargetConstant<7>\n  t4: i16 = TargetConstant<1>\nIn function: f','\n',char(10)),NULL,'fence',replace('define void @f() {\n  fence seq_cst\n  ret void\n}\n','\n',char(10)),2,0,'bug',NULL,'The IR is valid, needs no runtime routine, compiles with no other CPU or feature, and the back end gives no clean diagnostic.',NULL);
INSERT INTO cases VALUES('0f31f7b03769','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_70"]','float','nvptx64','[NVPTX] No library routine for llvm.exp.f32','no-libcall','no libcall available for fexp','no libcall available for fexp','NVPTX DAG->DAG Pattern Instruction Selection','error: no libcall available for fexp',NULL,'llvm.exp',replace('define float @f(float %a0) {\n  %v0 = call float @llvm.exp.f32(float %a0)\n  ret float %v0\n}\n\ndeclare float @llvm.exp.f32(float)\n','\n',char(10)),2,0,'gap',NULL,'It needs a runtime routine, which this target cannot call.','exp');
INSERT INTO cases VALUES('e6a2d6002dac','22.1.8','["-mtriple=nvptx64-nvidia-cuda","-mcpu=sm_60"]','i32','nvptx64','[NVPTX] Cannot select llvm.nvvm.shfl.sync.bfly.i32','cannot-select','Cannot select: intrinsic %llvm.nvvm.shfl.sync.bfly.i32','Cannot select: intrinsic %llvm.nvvm.shfl.sync.bfly.i32','NVPTX DAG->DAG Pattern Instruction Selection','LLVM ERROR: Cannot select: intrinsic %llvm.nvvm.shfl.sync.bfly.i32',NULL,'llvm.nvvm.shfl.sync.bfly.i32',replace('define void @f(i32 %a0, i32 %a1, i32 %a2, i32 %a3) {\n  %v0 = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 %a0, i32 %a1, i32 %a2, i32 %a3)\n  ret void\n}\n\ndeclare i32 @llvm.nvvm.shfl.sync.bfly.i32(i32, i32, i32, i32)\n','\n',char(10)),2,0,'needs-feature','["-mattr=+ptx60"]','The same IR compiles with `-mattr=+ptx60`.',NULL);
CREATE TABLE counts (
  finding TEXT NOT NULL, campaign TEXT NOT NULL, count INTEGER NOT NULL,
  PRIMARY KEY (finding, campaign)) WITHOUT ROWID;
INSERT INTO counts VALUES('0f31f7b03769','539a505d-b7fa-4133-9588-5de51efbfdc7',1);
INSERT INTO counts VALUES('1401d6125413','10420370-4287-4b14-81ba-eabc7a5911d9',1);
INSERT INTO counts VALUES('60b13c058ed3','10420370-4287-4b14-81ba-eabc7a5911d9',1);
INSERT INTO counts VALUES('d2757b62738b','10420370-4287-4b14-81ba-eabc7a5911d9',1);
INSERT INTO counts VALUES('e6a2d6002dac','539a505d-b7fa-4133-9588-5de51efbfdc7',1);
CREATE TABLE sightings (
  finding TEXT NOT NULL, llvm TEXT NOT NULL, seen INTEGER NOT NULL,
  PRIMARY KEY (finding, llvm)) WITHOUT ROWID;
INSERT INTO sightings VALUES('0f31f7b03769','22.1.8',1798553193131342);
INSERT INTO sightings VALUES('1401d6125413','16.0.6',1798553193038175);
INSERT INTO sightings VALUES('60b13c058ed3','16.0.6',1798553192874047);
INSERT INTO sightings VALUES('d2757b62738b','16.0.6',1798553192999675);
INSERT INTO sightings VALUES('e6a2d6002dac','22.1.8',1798553193180183);
CREATE TABLE results (
  finding TEXT NOT NULL, llvm TEXT NOT NULL, kind TEXT NOT NULL, message TEXT NOT NULL,
  tried INTEGER NOT NULL, PRIMARY KEY (finding, llvm)) WITHOUT ROWID;
INSERT INTO results VALUES('0f31f7b03769','22.1.8','no-libcall','no libcall available for fexp',1798553193311830);
INSERT INTO results VALUES('1401d6125413','16.0.6','cannot-select','Cannot select: t1: ch = AtomicFence t2, TargetConstant:i16<7>, TargetConstant:i16<1>',1798553193038223);
INSERT INTO results VALUES('1401d6125413','22.1.8','cannot-select','Cannot select: t1: ch = AtomicFence t2, TargetConstant:i16<7>, TargetConstant:i16<1>',1798553193300627);
INSERT INTO results VALUES('60b13c058ed3','16.0.6','no-libcall','Undefined external symbol "__divti3"',1798553192874097);
INSERT INTO results VALUES('60b13c058ed3','22.1.8','ok','',1798553193337902);
INSERT INTO results VALUES('d2757b62738b','16.0.6','signal','SIGSEGV',1798553192999688);
INSERT INTO results VALUES('d2757b62738b','22.1.8','ok','',1798553193288589);
INSERT INTO results VALUES('e6a2d6002dac','22.1.8','cannot-select','Cannot select: intrinsic %llvm.nvvm.shfl.sync.bfly.i32',1798553193345544);
CREATE TABLE support (
  llvm TEXT NOT NULL, llc_args TEXT NOT NULL, form TEXT NOT NULL, target TEXT NOT NULL,
  operation TEXT NOT NULL, types TEXT NOT NULL, kind TEXT NOT NULL, finding TEXT, verdict TEXT,
  needs TEXT, fallback TEXT, tried INTEGER NOT NULL,
  PRIMARY KEY (llvm, llc_args, form)) WITHOUT ROWID;
CREATE TABLE steering (
  llvm TEXT NOT NULL, llc_args TEXT NOT NULL, trait INTEGER NOT NULL, failures INTEGER NOT NULL,
  PRIMARY KEY (llvm, llc_args, trait)) WITHOUT ROWID;
CREATE TABLE queue (
  triple TEXT NOT NULL, hash TEXT NOT NULL, llvm TEXT NOT NULL, llc_args TEXT NOT NULL,
  ir TEXT NOT NULL, PRIMARY KEY (triple, hash));
CREATE TABLE coverage (
  library TEXT NOT NULL, triple TEXT NOT NULL, word INTEGER NOT NULL, bits INTEGER NOT NULL,
  PRIMARY KEY (library, triple, word)) WITHOUT ROWID;
CREATE TABLE progress (
  campaign TEXT NOT NULL, target TEXT NOT NULL, seconds INTEGER NOT NULL, runs INTEGER NOT NULL,
  positions INTEGER NOT NULL, opcodes INTEGER NOT NULL, findings INTEGER NOT NULL,
  PRIMARY KEY (campaign, target, seconds)) WITHOUT ROWID;
COMMIT;
