//! Lets steps take over registers that are no longer read, so that a long plan stays in the cache.

use crate::backend::plan::{Operation, Plan, Register, Step};

/// Before this, each step has a register of its own. The others, which tables and constants fill, keep theirs.
pub fn reuse(plan: &mut Plan) {
    let mut last_reader = vec![0; plan.registers];
    let mut is_of_step = vec![false; plan.registers];
    for (place, step) in plan.steps.iter_mut().enumerate() {
        is_of_step[step.to.0 as usize] = true;
        for operand in operands(step, &mut plan.products) {
            last_reader[operand.0 as usize] = place;
        }
    }
    last_reader[plan.result.0 as usize] = usize::MAX;

    let mut moved: Vec<Register> = (0..plan.registers as u32).map(Register).collect();
    let mut free = Vec::new();
    for (place, step) in plan.steps.iter_mut().enumerate() {
        for operand in operands(step, &mut plan.products) {
            let own = operand.0 as usize;
            *operand = moved[own];
            if last_reader[own] == place && std::mem::take(&mut is_of_step[own]) {
                free.push(moved[own]);
            }
        }
        let own = step.to.0 as usize;
        step.to = free.pop().unwrap_or(step.to);
        moved[own] = step.to;
    }
    plan.result = moved[plan.result.0 as usize];
}

fn operands<'a>(step: &'a mut Step, products: &'a mut [[Register; 2]]) -> impl Iterator<Item = &'a mut Register> {
    let own_products = match step.operation {
        Operation::Products(start, end) => &mut products[start as usize..end as usize],
        _ => &mut [],
    };
    step.operands.iter_mut().chain(own_products.as_flattened_mut())
}
