//! Giving the instruction that puts a thread to sleep a function of its own.
//!
//! Node 20's baseline compiler writes that instruction's address over the variable next to it on
//! the stack. Inlined into a lock, it can leave the thread spinning on address 0 for good.

use walrus::ir::{
    AtomicWait, BinaryOp, Call, Const, Instr, InstrSeq, MemArg, Value, VisitorMut,
    dfs_pre_order_mut,
};
use walrus::{FunctionBuilder, FunctionId, Module, ValType};

/// Replaces each wait in `module` with a call.
pub fn isolate(module: &mut Module) {
    let mut calls = Calls(add_waiting_function(module));
    for (id, function) in module.funcs.iter_local_mut() {
        if id != calls.0 {
            let entry = function.entry_block();
            dfs_pre_order_mut(&mut calls, function, entry);
        }
    }
}

/// It takes the instruction's operands, and then its offset.
fn add_waiting_function(module: &mut Module) -> FunctionId {
    let memory = module.get_memory_id().expect("there is one memory");
    let types = [ValType::I32, ValType::I32, ValType::I64, ValType::I32];
    let parameters = types.map(|kind| module.locals.add(kind));
    let mut function = FunctionBuilder::new(&mut module.types, &types, &[ValType::I32]);
    let [address, expected, timeout, offset] = parameters;
    let mut body = function.func_body();
    body.local_get(address).local_get(offset).binop(BinaryOp::I32Add);
    body.local_get(expected).local_get(timeout);
    body.atomic_wait(memory, MemArg { align: 4, offset: 0 }, false);
    function.finish(parameters.into(), &mut module.funcs)
}

struct Calls(FunctionId);

impl VisitorMut for Calls {
    fn start_instr_seq_mut(&mut self, block: &mut InstrSeq) {
        for (instruction, location) in std::mem::take(&mut block.instrs) {
            if let Instr::AtomicWait(AtomicWait { arg, sixty_four: false, .. }) = instruction {
                block
                    .instrs
                    .push((Const { value: Value::I32(arg.offset as i32) }.into(), location));
                block.instrs.push((Call { func: self.0 }.into(), location));
            } else {
                block.instrs.push((instruction, location));
            }
        }
    }
}
