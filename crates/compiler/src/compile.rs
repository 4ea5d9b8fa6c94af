//! From a script to a program: run it, hold the constants that cannot be tuned, and run it again until none is left.

use std::collections::HashSet;

use crate::graph::{Binary, Graph, LARGEST_PARAMETER, Node, NodeId, Unary};
use crate::limits::{MOST_NODES, MOST_STEPS, on_large_stack};
use crate::machine::{Globals, Kind, Machine, Num, Step, Stop};
use crate::ranges::{self, Usage};
use crate::{
    Check, Constant, Diagnostic, DiagnosticKind, Function, GridForm, Guess, Misfits, Origin, Part, Program, Script,
    idle, parts, usage,
};

/// All runs together may take as many steps as this many of the longest.
const MOST_FULL_RUNS: usize = 4;

/// Whether a constant that is not at the top level may be a parameter.
type Opens<'a> = dyn Fn(&Constant) -> bool + 'a;

/// What is known of a constant so far.
#[derive(Clone)]
enum Role {
    Open,
    Held(String),
    Unused,
}

struct Compiler<'a> {
    script: &'a Script,
    functions: &'a [&'a str],
    form: GridForm,
    old_grid: bool,
    misfits: Misfits,
    roles: Vec<Role>,
}

impl Script {
    /// Compiles functions of the grid into one program, for the form that their source points to.
    pub fn compile(&self, functions: &[&str]) -> Result<Program, Diagnostic> {
        self.compile_for(functions, self.grid_form(functions, &|_| None)?)
    }

    pub fn compile_for(&self, functions: &[&str], form: GridForm) -> Result<Program, Diagnostic> {
        // The numbers as they are written decide whether the file compiles: numpy's ints may wrap, and floats do not.
        let plain = self.compile_noting_misfits(functions, form).0?;
        if self.constants().iter().all(|constant| constant.origin == Origin::Top) {
            return Ok(plain);
        }
        let refusal = match self.compile_opening(functions, form, &|_| true).0 {
            Ok(program) => return Ok(program),
            Err(refusal) => refusal,
        };
        // A tuned number is a float of any size, and the code may need one of them as it is written.
        let is_elsewhere = |constant: &Constant| (&constant.file, constant.line) != (&refusal.file, refusal.line);
        let is_likely_weight = |constant: &Constant| !constant.is_int || constant.origin == Origin::Named;
        let is_float = |constant: &Constant| !constant.is_int;
        let fewer: [&Opens; 3] = [&is_elsewhere, &is_likely_weight, &is_float];
        Ok(fewer.into_iter().find_map(|opens| self.compile_opening(functions, form, opens).0.ok()).unwrap_or(plain))
    }

    /// With only the top-level constants as parameters. The misfits are those up to a refusal, if there is one.
    pub(crate) fn compile_noting_misfits(
        &self,
        functions: &[&str],
        form: GridForm,
    ) -> (Result<Program, Diagnostic>, Misfits) {
        self.compile_opening(functions, form, &|_| false)
    }

    fn compile_opening(
        &self,
        functions: &[&str],
        form: GridForm,
        opens: &Opens,
    ) -> (Result<Program, Diagnostic>, Misfits) {
        let role = |size: f64| {
            if size > LARGEST_PARAMETER / 100.0 {
                Role::Held("is too large to tune".to_owned())
            } else if size != 0.0 && size < 1.0 / LARGEST_PARAMETER {
                Role::Held("is too small to tune".to_owned())
            } else {
                Role::Open
            }
        };
        let role =
            |it: &Constant| if it.origin == Origin::Top || opens(it) { role(it.value.abs()) } else { Role::Unused };
        let roles: Vec<Role> = self.constants().iter().map(role).collect();
        on_large_stack(|| {
            if let Err(error) = functions.iter().try_for_each(|name| self.check_callable(name)) {
                return (Err(error), Misfits::default());
            }
            let compile = |old_grid| {
                let (roles, misfits) = (roles.clone(), Misfits::default());
                let mut compiler = Compiler { script: self, functions, form, old_grid, misfits, roles };
                (compiler.run(), compiler.misfits)
            };
            let old_grid = form == GridForm::Columbia && self.expects_old_grid(functions);
            let first = compile(old_grid);
            match &first.0 {
                // The course's other `Grid` may be the one that fits.
                Err(refusal) if form == GridForm::Columbia && refusal.kind != DiagnosticKind::TooLarge => {
                    Some(compile(!old_grid)).filter(|(second, _)| second.is_ok()).unwrap_or(first)
                }
                _ => first,
            }
        })
    }
}

impl<'a> Compiler<'a> {
    fn run(&mut self) -> Result<Program, Diagnostic> {
        let mut steps = 0;
        while steps <= MOST_FULL_RUNS * MOST_STEPS {
            let mut machine =
                Machine::new(self.script, self.form, self.old_grid, |graph, constant| self.stand_in(graph, constant));
            let outcome = self.attempt(&mut machine);
            self.misfits = machine.misfits;
            match outcome {
                Ok(Some(program)) => return Ok(Program { misfits: self.misfits, ..program }),
                Ok(None) => {}
                Err(Stop::Hold { parameters, reason, line }) => {
                    self.hold(&parameters, &format!("{reason} on line {line}"))
                }
                Err(Stop::Refused(refusal)) if refusal.kind == DiagnosticKind::Broken => {
                    let size = self.script.size;
                    let rows = format!(
                        "on {size} the grid has {} rows of {}, which `len` can tell",
                        size.rows(),
                        size.columns()
                    );
                    let grid = if size.is_usual() { self.form.explanation().to_string() } else { rows };
                    let mut help = format!("correct the file there; {grid}");
                    if let ([taken], false) = (self.functions, self.script.entry_points().is_empty()) {
                        help += &format!(
                            "\nor, if `{taken}` is not the heuristic, name the function that returns a board's value \
                             with --function; `tune agent:FILE` needs none"
                        );
                    }
                    return Err(refusal.with_help(&help));
                }
                Err(Stop::Refused(refusal)) => return Err(*refusal),
                Err(Stop::Left) => unreachable!("a path that raises is reported as a refusal"),
            }
            steps += machine.steps + machine.graph.nodes().len();
        }
        Err(self.too_large("too many constants steer loops and indices".to_owned()))
    }

    fn too_large(&self, message: String) -> Diagnostic {
        let at = self.functions.first().map(|name| self.script.function_start(name)).unwrap_or_default();
        self.script.diagnostic(DiagnosticKind::TooLarge, at, message)
    }

    /// Until the graph is pruned, a parameter has the number of its constant.
    fn stand_in(&self, graph: &mut Graph, constant: usize) -> Num {
        let own = &self.script.constants()[constant];
        let literal = own.with_value(own.value);
        match self.roles[constant] {
            Role::Open => Num::new(graph.parameter(constant as u32), Kind::Float),
            _ => Num::new(graph.number(literal.value), literal.kind()),
        }
    }

    /// Inner numbers and ints go first, as they are the likely structure. With an int goes the rest of its table of ints.
    fn hold(&mut self, parameters: &[u32], reason: &str) {
        let constants = self.script.constants();
        let mut chosen: Vec<usize> = parameters.iter().map(|&parameter| parameter as usize).collect();
        if chosen.iter().any(|&constant| constants[constant].origin != Origin::Top) {
            chosen.retain(|&constant| constants[constant].origin != Origin::Top);
        }
        if chosen.iter().any(|&constant| constants[constant].is_int) {
            chosen.retain(|&constant| constants[constant].is_int);
        }
        for table in ranges::tables(constants).filter(|table| ranges::is_table_of_ints(&constants[table.clone()])) {
            if chosen.iter().any(|constant| table.contains(constant)) {
                chosen.extend(table);
            }
        }
        for constant in chosen {
            if let Role::Open = self.roles[constant] {
                self.roles[constant] = Role::Held(reason.to_owned());
            }
        }
    }

    /// The program, unless its graph shows that more constants must be folded in.
    fn attempt(&mut self, machine: &mut Machine<'a>) -> Step<Option<Program>> {
        let globals = machine.run_top_level(self.functions)?;
        let shared_checks = std::mem::take(&mut machine.checks);
        let mut functions = Vec::new();
        for &name in self.functions {
            machine.checks.clone_from(&shared_checks);
            let value = machine.run_function(&globals, name)?;
            let checks = tidy(&machine.graph, value, std::mem::take(&mut machine.checks));
            let line = self.script.line(self.script.function_start(name));
            let parts = vec![Part { name: name.to_owned(), line, value }];
            functions.push(Function { name: name.to_owned(), line, value, parts, checks });
        }

        let size = node_count(&machine.graph, &functions);
        if size > MOST_NODES {
            let refusal = self.too_large(format!("this unrolls to {size} operations, and may have {MOST_NODES}"));
            return Err(Stop::Refused(Box::new(refusal)));
        }
        let values: Vec<NodeId> = functions.iter().map(|function| function.value).collect();
        let usages = usage::in_graph(&machine.graph, &values, self.script.constants());
        if self.fold_more(&machine.graph, &functions, &usages) {
            return Ok(None);
        }
        let idle = idle::reasons(&machine.graph, &values, self.script.constants(), &usages);
        if self.fold_idle(&idle) {
            return Ok(None);
        }
        for place in 0..functions.len() {
            let parts = self.parts(machine, &globals, &functions[place], &usages);
            let whole = std::mem::replace(&mut functions[place].parts, parts);
            if functions[place].parts.len() < 2 || node_count(&machine.graph, &functions) > MOST_NODES {
                functions[place].parts = whole;
            }
        }
        Ok(Some(self.program(&machine.graph, functions, usages, &idle)))
    }

    /// One at the top level stays a parameter, as an experiment may give it a range. Says whether any was folded in.
    fn fold_idle(&mut self, idle: &[Option<&str>]) -> bool {
        let constants = self.script.constants();
        let inner: Vec<usize> =
            (0..idle.len()).filter(|&it| idle[it].is_some() && constants[it].origin != Origin::Top).collect();
        inner.iter().for_each(|&constant| self.roles[constant] = Role::Unused);
        !inner.is_empty()
    }

    /// Holds what is used as structure, and folds in what only faults depend on. Says whether there was any.
    fn fold_more(&mut self, graph: &Graph, functions: &[Function], usages: &[Usage]) -> bool {
        let checks = functions.iter().flat_map(|function| &function.checks);
        let checked = graph.parameters_of(checks.map(|check| check.condition));
        let mut changed = false;
        for (constant, usage) in usages.iter().enumerate() {
            self.roles[constant] = match usage {
                Usage::Held(reason) => Role::Held(reason.clone()),
                Usage::Unused if checked.contains(&(constant as u32)) => Role::Unused,
                _ => continue,
            };
            changed = true;
        }
        changed
    }

    /// A part's value is what the function gives when the summands of all other parts count as 0.
    fn parts(
        &self,
        machine: &mut Machine<'a>,
        globals: &Globals<'a>,
        function: &Function,
        usages: &[Usage],
    ) -> Vec<Part> {
        let summands = parts::summands(self.script, &function.name);
        let steps = machine.steps;
        let run_alone = |summand: &parts::Summand| {
            let others = summands.iter().filter(|other| other.name != summand.name);
            machine.muted = others.flat_map(|other| other.places.iter().copied()).collect();
            let value = machine.run_function(globals, &function.name).ok()?;
            let is_tuned = |&constant: &u32| !matches!(usages[constant as usize], Usage::Unused);
            let part = Part { name: summand.name.clone(), line: self.script.line(summand.places[0].start()), value };
            machine.graph.parameters_of([value]).iter().all(is_tuned).then_some(part)
        };
        let parts: Option<Vec<Part>> = summands.iter().map(run_alone).collect();
        machine.muted.clear();
        machine.steps = steps;
        parts.unwrap_or_default()
    }

    fn program(
        &self,
        graph: &Graph,
        mut functions: Vec<Function>,
        mut usages: Vec<Usage>,
        idle: &[Option<&'static str>],
    ) -> Program {
        for (usage, role) in usages.iter_mut().zip(&self.roles) {
            if let Role::Held(reason) = role {
                *usage = Usage::Held(reason.clone());
            }
        }
        let tuned: Vec<usize> = (0..usages.len()).filter(|&constant| usages[constant].is_tuned()).collect();
        let mut roots = Vec::new();
        for function in &mut functions {
            roots.push(&mut function.value);
            roots.extend(function.parts.iter_mut().map(|part| &mut part.value));
            roots.extend(function.checks.iter_mut().map(|check| &mut check.condition));
        }
        let graph =
            graph.pruned(&mut roots, |constant| tuned.partition_point(|&other| other < constant as usize) as u32);
        let Guess { mut parameters, held, unused } = self.script.sorted_for_a_heuristic(&usages);
        parameters.iter_mut().zip(&tuned).for_each(|(parameter, &constant)| parameter.idle = idle[constant]);
        Program {
            graph,
            functions,
            parameters,
            held,
            unused,
            grid_form: self.form,
            old_grid: self.old_grid,
            misfits: self.misfits,
        }
    }
}

fn node_count(graph: &Graph, functions: &[Function]) -> usize {
    let parts = functions.iter().flat_map(|function| &function.parts).map(|part| part.value);
    let checks = functions.iter().flat_map(|function| &function.checks).map(|check| check.condition);
    graph.needed_by(functions.iter().map(|function| function.value).chain(parts).chain(checks)).len()
}

/// Drops repeated checks, and marks those that a test of the value would find too.
fn tidy(graph: &Graph, value: NodeId, mut checks: Vec<Check>) -> Vec<Check> {
    let mut seen = HashSet::from([NodeId::ZERO]);
    checks.retain(|check| seen.insert(check.condition));

    // None of these operations gives a finite number unless the operands that are followed are finite.
    let mut contagious = HashSet::new();
    let mut pending = vec![value];
    while let Some(id) = pending.pop() {
        match graph.node(id) {
            _ if !contagious.insert(id) => {}
            Node::Binary(Binary::Add | Binary::Sub | Binary::Mul, a, b) => pending.extend([a, b]),
            Node::Binary(Binary::Div, a, _) | Node::Unary(Unary::Neg | Unary::Abs, a) => pending.push(a),
            _ => {}
        }
    }
    for check in &mut checks {
        check.shows_in_value = check.spoiled.take().is_some_and(|spoiled| contagious.contains(&spoiled));
    }
    checks
}
