//! Everything that can change: variables, and the contents of lists.
//!
//! The store is a tree whose copies share what they have not changed. A branch can thus copy it for nothing, and a
//! merge looks only at what the arms wrote.

use std::rc::Rc;

use super::Step;
use super::value::Value;

pub(super) type Slot = usize;

const BITS: usize = 4;
const WIDTH: usize = 1 << BITS;
/// Each slot costs a step, so these are more than can be used.
const LEVELS: usize = 6;

#[derive(Clone, Default)]
pub(super) enum Store<'a> {
    #[default]
    Empty,
    Leaf(Value<'a>),
    Fork(Rc<[Store<'a>; WIDTH]>),
}

fn digits(slot: Slot) -> impl Iterator<Item = usize> {
    (0..LEVELS).rev().map(move |level| (slot >> (level * BITS)) % WIDTH)
}

impl<'a> Store<'a> {
    pub fn get(&self, slot: Slot) -> Value<'a> {
        let leaf = digits(slot).fold(self, |tree, digit| match tree {
            Self::Fork(children) => &children[digit],
            _ => tree,
        });
        match leaf {
            Self::Leaf(value) => value.clone(),
            _ => Value::Unbound,
        }
    }

    pub fn get_mut(&mut self, slot: Slot) -> &mut Value<'a> {
        let leaf = digits(slot).fold(self, |tree, digit| {
            if !matches!(tree, Self::Fork(_)) {
                *tree = Self::Fork(Rc::default());
            }
            let Self::Fork(children) = tree else { unreachable!("it was just made a fork") };
            &mut Rc::make_mut(children)[digit]
        });
        if !matches!(leaf, Self::Leaf(_)) {
            *leaf = Self::Leaf(Value::Unbound);
        }
        let Self::Leaf(value) = leaf else { unreachable!("it was just made a leaf") };
        value
    }

    pub fn set(&mut self, slot: Slot, value: Value<'a>) {
        *self.get_mut(slot) = value;
    }

    /// Joins the slots in which two stores differ. A slot that only one of them made is taken as it is.
    pub fn merged(&self, other: &Self, join: &mut dyn FnMut(&Value<'a>, &Value<'a>) -> Step<Value<'a>>) -> Step<Self> {
        Ok(match (self, other) {
            (Self::Leaf(a), Self::Leaf(b)) if !a.is(b) => Self::Leaf(join(a, b)?),
            (Self::Fork(a), Self::Fork(b)) if !Rc::ptr_eq(a, b) => {
                let mut children: [Self; WIDTH] = Default::default();
                for (digit, child) in children.iter_mut().enumerate() {
                    *child = a[digit].merged(&b[digit], join)?;
                }
                Self::Fork(Rc::new(children))
            }
            (Self::Empty, _) => other.clone(),
            _ => self.clone(),
        })
    }
}
