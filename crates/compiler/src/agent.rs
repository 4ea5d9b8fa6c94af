//! What the text of a course agent tells, without running it.

use std::collections::BTreeSet;
use std::sync::Arc;

use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;

use crate::Script;
use crate::course::{Course, Entry};
use crate::names::{Bindings, each_expression, each_statement, last_name};

/// How a file chooses its moves.
#[derive(Clone, Debug)]
pub struct Mover {
    pub course: Arc<Course>,
    /// A place among the course's entries.
    entry: usize,
}

impl Mover {
    /// Of a course's entries, it is the first that the student has written. A skeleton comes with all of them.
    pub(crate) fn find(body: &[Stmt], courses: &[Arc<Course>]) -> Option<Self> {
        courses.iter().find_map(|course| {
            let present =
                (0..course.entries.len()).filter(|&at| !holders(body, course, &course.entries[at]).is_empty());
            let entry = present.min_by_key(|&at| is_unwritten(body, &course.entries[at]))?;
            Some(Self { course: Arc::clone(course), entry })
        })
    }

    pub fn entry(&self) -> &Entry {
        &self.course.entries[self.entry]
    }

    /// That entry, and those to try if it turns out not to be there.
    pub fn entries(&self) -> &[Entry] {
        &self.course.entries[self.entry..]
    }
}

fn classes(body: &[Stmt]) -> impl DoubleEndedIterator<Item = &ast::StmtClassDef> {
    body.iter().filter_map(Stmt::as_class_def_stmt)
}

fn binds(block: &[Stmt], name: &str) -> bool {
    Bindings::of_block(block).names.contains(name)
}

/// The top-level names that may be, or have, this entry. The likeliest comes first.
fn holders<'a>(body: &'a [Stmt], course: &Course, entry: &'a Entry) -> Vec<&'a str> {
    let Some(wanted) = entry.class.as_deref() else {
        return Vec::from_iter(binds(body, &entry.function).then_some(&*entry.function));
    };
    // A class may inherit the method from another one of the file.
    let has_method = classes(body).any(|class| binds(&class.body, &entry.function));
    let names = classes(body).rev().map(|class| class.name.as_str());
    if entry.takes_any_class() {
        return names.filter(|name| has_method && !course.hands_out(name)).collect();
    }
    // Where any class would do, the course's own name for it is sign enough.
    let is_plain = has_method || course.entries.iter().any(Entry::takes_any_class);
    let is_defined = is_plain && { names }.any(|name| name == wanted);
    // A game manager imports the class too, but does more than that.
    let only_names = |it: &Stmt| match it {
        Stmt::Expr(text) => text.value.is_string_literal_expr(),
        Stmt::Assign(assign) => !assign.value.is_call_expr(),
        _ => it.is_import_stmt() || it.is_import_from_stmt(),
    };
    let is_imported = binds(body, wanted) && body.iter().all(only_names);
    Vec::from_iter((is_defined || is_imported).then_some(wanted))
}

/// Whether the method is as a skeleton leaves it.
fn is_unwritten(body: &[Stmt], entry: &Entry) -> bool {
    let class = classes(body).rfind(|class| Some(class.name.as_str()) == entry.class.as_deref());
    let methods = class.into_iter().flat_map(|class| &class.body).filter_map(Stmt::as_function_def_stmt);
    let Some(method) = { methods }.rfind(|method| method.name.as_str() == entry.function) else { return false };
    method.body.iter().all(|statement| match statement {
        Stmt::Pass(_) | Stmt::Raise(_) => true,
        Stmt::Expr(it) => it.value.is_literal_expr() || last_name(&it.value) == Some("raiseNotDefined"),
        Stmt::Return(it) => it.value.as_deref().and_then(last_name) == Some("randint"),
        _ => false,
    })
}

impl Script {
    /// `None` for a file that is no agent.
    pub fn mover(&self) -> Option<&Mover> {
        self.mover.as_ref()
    }

    /// The top-level names through which the file may choose a move, the likeliest first.
    pub(crate) fn entry_points(&self) -> Vec<&str> {
        self.mover.iter().flat_map(|mover| holders(self.body(), &mover.course, mover.entry())).collect()
    }

    /// Whether its course's adapter makes the heuristic's argument.
    pub fn has_its_courses_forms(&self) -> bool {
        self.adapter().is_some() && self.mover().is_some_and(|it| !it.course.forms.is_empty())
    }

    /// The function that the course takes for the heuristic, if it says so and the file has it.
    pub(crate) fn declared_heuristic(&self) -> Option<&str> {
        self.mover()?.course.heuristic.as_deref().filter(|name| self.definition(name).is_some())
    }

    /// Says so if a function is nearly what a course calls, and the file has nothing that is.
    pub fn misnamed_entry(&self) -> Option<String> {
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let mut functions = Vec::new();
        each_statement(self.body(), |statement| {
            functions.extend(statement.as_function_def_stmt());
            true
        });
        let courses = self.mover.as_ref().map_or(Course::shipped(), |mover| std::slice::from_ref(&mover.course));
        let entries = || courses.iter().flat_map(|course| &course.entries);
        let defines =
            |name: &str| self.modules().iter().flat_map(|it| classes(&it.body)).any(|it| binds(&it.body, name));
        if self.mover.as_ref().is_some_and(|it| it.entry().class.is_none() || defines(&it.entry().function)) {
            return None;
        }
        entries().find_map(|entry| {
            let near = functions.iter().find(|function| plain(&function.name) == plain(&entry.function))?;
            let (line, wanted) = (self.line(near.name.start()), &entry.function);
            Some(match &entry.class {
                Some(_) if near.name.as_str() == wanted => format!("line {line} has `{wanted}`, but not as `{entry}`"),
                Some(_) => format!("it has no class with `{wanted}`: line {line} has `{}`", near.name),
                None => format!("it has no `{wanted}`: line {line} has `{}`", near.name),
            })
        })
    }

    /// The strings in the file itself, some of which may name other files.
    pub fn texts(&self) -> BTreeSet<&str> {
        let mut texts = BTreeSet::new();
        each_expression(self.body(), |expr| {
            match expr {
                Expr::StringLiteral(text) => drop(texts.insert(text.value.to_str())),
                Expr::FString(text) => {
                    texts.extend(text.value.elements().filter_map(|it| Some(&*it.as_literal()?.value)))
                }
                _ => {}
            }
            true
        });
        texts
    }
}
