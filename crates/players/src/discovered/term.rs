//! One term of the material: its name, its Python and its cost.

use std::collections::BTreeMap;
use std::fmt;

use base::seed::Random;
use compiler::GridForm;

use super::material::{ALL_LINES, FACTORS, Factor, Measure, Region, SHAPES, SIZES, Shape, Size};
use crate::Key;

#[derive(Clone, Copy)]
pub struct DiscoveredTerm {
    shape: &'static Shape,
    measure: &'static Measure,
    region: &'static Region,
    size: &'static Size,
    factor: Option<&'static Factor>,
}

/// Its name, which is that of its function.
impl fmt::Display for DiscoveredTerm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let factor = self.factor.map_or("", |factor| factor.suffix);
        write!(f, "{}_{}{}{factor}", self.measure.name, self.region.name, self.size.suffix)
    }
}

pub fn pick<'a, T>(items: &'a [T], random: &mut Random) -> &'a T {
    &items[random.below(items.len() as u32) as usize]
}

impl DiscoveredTerm {
    /// By the name of its weight among a run's parameters.
    pub fn of_key(key: &str) -> Option<Self> {
        Self::named(Key::parse(key).own()?)
    }

    pub fn key(&self) -> String {
        Key::Own(&self.to_string()).to_string()
    }

    pub fn named(name: &str) -> Option<Self> {
        let factor = FACTORS.iter().find(|factor| name.ends_with(factor.suffix));
        let name = name.strip_suffix(factor.map_or("", |factor| factor.suffix))?;
        let size = SIZES.iter().rfind(|size| name.ends_with(size.suffix))?;
        let name = name.strip_suffix(size.suffix)?;
        let mut measures =
            SHAPES.into_iter().flat_map(|shape| shape.measures.iter().map(move |measure| (shape, measure)));
        measures.find_map(|(shape, measure)| {
            let place = name.strip_prefix(measure.name)?.strip_prefix('_')?;
            let region = shape.regions.iter().find(|region| region.name == place)?;
            Some(Self { shape, measure, region, size, factor })
        })
    }

    /// Every measure in every region, counting tiles and with no factor.
    pub fn plain_ones() -> impl Iterator<Item = Self> {
        SHAPES.into_iter().flat_map(|shape| {
            shape.measures.iter().flat_map(move |measure| {
                shape.regions.iter().map(move |region| Self { shape, measure, region, size: &SIZES[0], factor: None })
            })
        })
    }

    /// Whether it looks at the same columns as rows.
    pub fn is_even_handed(&self) -> bool {
        let windows = self.region.windows;
        windows & 0x0F == windows >> 4 & 0x0F
    }

    pub fn with_any_size(self, random: &mut Random) -> Self {
        Self { size: pick(&SIZES, random), ..self }
    }

    pub fn times(self, factor: Option<&'static Factor>) -> Self {
        Self { factor, ..self }
    }

    /// The same but for its measure, its region or its size.
    pub fn relative(self, random: &mut Random) -> Self {
        match random.below(3) {
            0 => Self { measure: pick(self.shape.measures, random), ..self },
            1 => Self { region: pick(self.shape.regions, random), ..self },
            _ => self.with_any_size(random),
        }
    }

    pub fn meaning(&self) -> &'static str {
        self.measure.meaning
    }

    /// A function of a grid of this form. It needs `import math`.
    pub fn python(&self, form: GridForm) -> String {
        let Shape { list, cells, .. } = self.shape;
        let sum = |item: &str| format!("sum({item} for {cells} in {list})");
        let mut lines = vec![format!("def {self}(grid):"), format!("\"\"\"{}.\"\"\"", self.meaning())];
        match form {
            GridForm::Lists => {}
            GridForm::Numpy => lines.push("grid = grid.tolist()".to_owned()),
            GridForm::Columbia => lines.push("grid = grid.map".to_owned()),
        }
        lines.push(format!("size = lambda tile: {}", self.size.python));
        lines.push(format!("{list} = {}", self.region.python));
        let mut total = sum(self.measure.python);
        if let Some(opposite) = self.measure.or_else {
            lines.push(format!("one_way = {total}"));
            lines.push(format!("other_way = {}", sum(opposite)));
            total = "min(one_way, other_way)".to_owned();
        }
        if let Some(Factor { variable, python, .. }) = self.factor {
            lines.push(format!("{variable} = {python}"));
            total = format!("{variable} * {total}");
        }
        lines.push(format!("return {total}"));
        lines.join("\n    ") + "\n"
    }

    /// Beyond the rows and columns, which the built-in terms need anyway. Terms with the same factor share their tables.
    pub fn lookups(terms: impl Iterator<Item = Self>) -> u32 {
        let mut windows_by_factor = BTreeMap::new();
        let mut apart = 0;
        for Self { measure, region, factor, .. } in terms {
            let windows = windows_by_factor.entry(factor.map(|factor| (factor.suffix, factor.lookups))).or_insert(0);
            match measure.or_else {
                Some(_) => apart += 2 * region.windows.count_ones(),
                None => *windows |= region.windows,
            }
        }
        let shared = windows_by_factor.into_iter().map(|(factor, windows): (_, u32)| match factor {
            Some((_, own)) => own + windows.count_ones(),
            None => (windows & !ALL_LINES).count_ones(),
        });
        apart + shared.sum::<u32>()
    }
}
