//! One plot as inline SVG.

use std::ops::Range;

use base::units::significant;
use maud::{Markup, PreEscaped, html};
use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

// The style sheet swaps these three, and white, in the dark.
const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
const RULE: RGBColor = RGBColor(0xE2, 0xE4, 0xE8);
pub const GREY: RGBColor = RGBColor(0x88, 0x8E, 0x99);

/// Colours that read on light and on dark. No two indices share one.
pub fn colour(index: usize) -> RGBColor {
    const COLOURS: [u32; 9] =
        [0x2F7FD1, 0xE07B1A, 0x2AA06B, 0xC75BAE, 0xD94A4A, 0x1FA8B8, 0xA68A1E, 0x8467D7, 0x96705B];
    let Some(chosen) = COLOURS.get(index) else {
        // Steps of the golden angle keep the further hues far apart.
        let hue = (index as f64 * 0.381_966).fract();
        let (red, green, blue) = HSLColor(hue, 0.7, [0.55, 0.33][index % 2]).rgb();
        return RGBColor(red, green, blue);
    };
    let [_, red, green, blue] = chosen.to_be_bytes();
    RGBColor(red, green, blue)
}

/// From pale at 0 to deep blue at 1.
pub fn heat(share: f64) -> RGBColor {
    let between = |pale: u8, deep: u8| (f64::from(pale) + share * (f64::from(deep) - f64::from(pale))).round() as u8;
    RGBColor(between(0xEE, 0x0B), between(0xF5, 0x45), between(0xFC, 0x8F))
}

/// Text on this colour. The style sheet swaps neither of the two.
fn ink_on(RGBColor(_, green, _): RGBColor) -> RGBColor {
    if green > 0x8C { RGBColor(0x11, 0x11, 0x11) } else { RGBColor(0xFE, 0xFE, 0xFE) }
}

pub const LARGE: (u32, u32) = (480, 330);
pub const SMALL: (u32, u32) = (330, 200);

#[derive(Clone)]
pub struct Axis {
    label: String,
    min: f64,
    max: f64,
    log: bool,
    /// Whether the ticks are the tiles.
    doubling: bool,
    /// If there are any, they are what the ticks at 0, 1, 2, … stand for.
    listed: Vec<f64>,
}

impl Axis {
    /// An axis that just holds these values. It is logarithmic if that is asked for and they allow it.
    pub fn over(label: impl Into<String>, values: impl IntoIterator<Item = f64>, log: bool) -> Self {
        let finite = values.into_iter().filter(|value| value.abs() < 1e200);
        let (min, max) = finite.fold((f64::MAX, f64::MIN), |(min, max), value| (min.min(value), max.max(value)));
        let (min, max) = if min > max { (0.0, 1.0) } else { (min, max) };
        let pad = if max - min > 1e-9 * max.abs().max(1e-100) { 0.0 } else { (0.1 * max.abs()).max(1e-9) };
        Self {
            label: label.into(),
            min: min - pad,
            max: max + pad,
            log: log && min - pad > 0.0,
            doubling: false,
            listed: Vec::new(),
        }
    }

    /// An axis with a place of width 1 for each value, whatever their distances.
    pub fn listing(label: impl Into<String>, values: &[f64]) -> Self {
        Self { listed: values.to_vec(), ..Self::over(label, [-0.5, values.len() as f64 - 0.5], false) }
    }

    fn tick_text(&self, place: &f64) -> String {
        match self.listed.get(*place as usize) {
            Some(value) => tick(&significant(*value, 4)),
            None if self.doubling => place.to_string(),
            None => tick(place),
        }
    }

    /// How many ticks, up to `most`, have room for their texts side by side in so many pixels.
    fn ticks_that_fit(&self, most: usize, pixels: u32) -> usize {
        const LETTER: i32 = 9;
        let fit = |&count: &usize| {
            let span =
                |place: &f64| (self.map(place, (0, pixels as i32)), LETTER * self.tick_text(place).len() as i32 / 2);
            let ticks = self.key_points(count);
            let spans: Vec<(i32, i32)> = ticks.iter().map(span).collect();
            spans.windows(2).all(|pair| pair[0].0 + pair[0].1 < pair[1].0 - pair[1].1)
        };
        (2..=most).rev().find(fit).unwrap_or(2)
    }

    pub fn doubling(self) -> Self {
        Self { doubling: true, ..self.padded() }
    }

    /// With some room at both ends.
    pub fn padded(self) -> Self {
        let (room, factor) = (0.05 * (self.max - self.min), (self.max / self.min).powf(0.05));
        let (min, max) =
            if self.log { (self.min / factor, self.max * factor) } else { (self.min - room, self.max + room) };
        Self { min, max, ..self }
    }
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let value = value.clamp(self.min, self.max);
        let share = if self.log {
            (value / self.min).ln() / (self.max / self.min).ln()
        } else {
            (value - self.min) / (self.max - self.min)
        };
        from + (share * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if !self.listed.is_empty() {
            let stride = self.listed.len().div_ceil(hint.max_num_points().max(1));
            return (0..self.listed.len()).step_by(stride).map(|place| place as f64).collect();
        }
        if self.doubling {
            return (1..=base::tile::MAX_RANK)
                .map(|rank| f64::from(1 << rank))
                .filter(|tile| self.range().contains(tile))
                .collect();
        }
        if !self.log || self.max / self.min < 6.0 || hint.max_num_points() == 0 {
            return RangedCoordf64::from(self.range()).key_points(hint);
        }
        let decades = self.min.log10().floor() as i32..=self.max.log10() as i32;
        let ticks = |steps: &[f64]| -> Vec<f64> {
            let all = decades
                .clone()
                .flat_map(|decade| steps.iter().map(move |step| significant(step * 10f64.powi(decade), 2)));
            all.filter(|tick| (self.min..=self.max).contains(tick)).collect()
        };
        let fine = Some(ticks(&[1.0, 2.0, 5.0])).filter(|fine| fine.len() <= hint.max_num_points());
        let ticks = fine.unwrap_or_else(|| ticks(&[1.0]));
        ticks.iter().copied().step_by(ticks.len().div_ceil(hint.max_num_points()).max(1)).collect()
    }

    fn range(&self) -> Range<f64> {
        self.min..self.max
    }
}

pub fn tick(value: &f64) -> String {
    match value.abs() {
        1e12.. => format!("{value:.1e}"),
        1e6.. => format!("{}M", significant(value / 1e6, 5)),
        1e4.. => format!("{}k", significant(value / 1e3, 5)),
        ..1e-13 => "0".to_owned(),
        ..1e-4 => format!("{:e}", significant(*value, 3)),
        _ => significant(*value, 6).to_string(),
    }
}

pub enum Mark {
    Line(Vec<(f64, f64)>),
    /// With the size of a dot.
    Dots(Vec<(f64, f64)>, u32),
    /// A dot that holds a number.
    Badge((f64, f64), usize),
    /// x, low, high.
    Band(Vec<(f64, f64, f64)>),
    Whiskers(Vec<(f64, f64, f64)>),
    /// A square of side 1 around a point, with its text.
    Cell((f64, f64), String),
    /// A line just inside such a square.
    Frame((f64, f64)),
}

impl Mark {
    fn is_empty(&self) -> bool {
        match self {
            Self::Line(points) | Self::Dots(points, _) => points.is_empty(),
            Self::Band(spans) | Self::Whiskers(spans) => spans.is_empty(),
            Self::Badge(..) | Self::Cell(..) | Self::Frame(_) => false,
        }
    }
}

pub struct Chart {
    title: String,
    size: (u32, u32),
    x: Axis,
    y: Axis,
    marks: Vec<(Mark, RGBColor)>,
    legend: Vec<(String, RGBColor)>,
}

impl Chart {
    pub fn new(title: impl Into<String>, size: (u32, u32), x: Axis, y: Axis) -> Self {
        Self { title: title.into(), size, x, y, marks: Vec::new(), legend: Vec::new() }
    }

    pub fn add(&mut self, mark: Mark, colour: RGBColor) {
        match mark {
            // A line through one point could not be seen.
            Mark::Line(points) if points.len() == 1 => self.marks.push((Mark::Dots(points, 3), colour)),
            mark if mark.is_empty() => {}
            mark => self.marks.push((mark, colour)),
        }
    }

    pub fn name(&mut self, name: &str, colour: RGBColor) {
        let short =
            if name.chars().count() > 60 { name.chars().take(59).chain(['…']).collect() } else { name.to_owned() };
        self.legend.push((short, colour));
    }

    /// `remark` stands out beside the title. A chart with nothing to show gives nothing.
    pub fn figure(&self, remark: &str) -> Markup {
        if self.marks.is_empty() {
            return html! {};
        }
        let mut svg = String::new();
        // Drawing into a string has nothing that can fail.
        let _ = self.draw(&mut svg);
        html! {
            figure aria-label=(self.title) {
                figcaption { span { (self.title) " " em { (remark) } } button.save { "Save SVG" } }
                (PreEscaped(svg))
            }
        }
    }

    /// Where each entry of the legend goes. It lies under the plot, where it hides nothing.
    fn legend_places(&self) -> Vec<(i32, i32)> {
        let (mut x, mut y) = (12, self.size.1 as i32 + 4);
        let mut place = |(name, _): &(String, RGBColor)| {
            let width = 30 + 8 * name.chars().count() as i32;
            if x > 12 && x + width > self.size.0 as i32 {
                (x, y) = (12, y + 18);
            }
            x += width;
            (x - width, y)
        };
        self.legend.iter().map(&mut place).collect()
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
        let places = self.legend_places();
        let height = places.last().map_or(self.size.1, |place| place.1 as u32 + 20);
        let root = SVGBackend::with_string(svg, (self.size.0, height)).into_drawing_area();
        root.fill(&WHITE)?;
        let font = ("sans-serif", 17).into_font().color(&INK);
        let labels = self.size.0 as usize / 60;
        let y_labels = if self.y.listed.is_empty() { labels } else { self.size.1 as usize / 30 };
        let longest = self.y.key_points(y_labels).iter().map(|place| self.y.tick_text(place).len()).max();
        let mut chart = ChartBuilder::on(&root.split_vertically(self.size.1).0)
            .margin_top(10)
            .margin_right(16)
            .x_label_area_size(44)
            .y_label_area_size(30 + 8 * longest.unwrap_or(0).max(4) as u32)
            .build_cartesian_2d(self.x.clone(), self.y.clone())?;
        let x_labels = self.x.ticks_that_fit(labels, chart.plotting_area().dim_in_pixel().0);
        (chart.configure_mesh())
            .x_desc(&self.x.label)
            .y_desc(&self.y.label)
            .x_labels(x_labels)
            .y_labels(y_labels)
            .x_label_formatter(&|place| self.x.tick_text(place))
            .y_label_formatter(&|place| self.y.tick_text(place))
            .max_light_lines(0)
            .bold_line_style(RULE)
            .axis_style(INK)
            .label_style(font.clone())
            .axis_desc_style(font.clone())
            .draw()?;
        for (mark, colour) in &self.marks {
            match mark {
                Mark::Line(points) => {
                    chart.draw_series(LineSeries::new(points.iter().copied(), colour.stroke_width(2)))
                }
                Mark::Dots(points, size) => {
                    let style = colour.mix(if *size > 2 { 1.0 } else { 0.45 }).filled();
                    chart.draw_series(points.iter().map(|&point| Circle::new(point, *size, style)))
                }
                Mark::Badge(point, number) => {
                    let centred = Pos::new(HPos::Center, VPos::Center);
                    let font = ("sans-serif", 16, FontStyle::Bold).into_font().color(&WHITE).pos(centred);
                    let dot = Circle::new((0, 0), 9, colour.filled());
                    chart.draw_series([EmptyElement::at(*point) + dot + Text::new(number.to_string(), (0, 0), font)])
                }
                &Mark::Cell((x, y), ref text) => {
                    let centred = Pos::new(HPos::Center, VPos::Center);
                    let (width, height) = chart.plotting_area().dim_in_pixel();
                    let cell = |pixels: u32, axis: &Axis| f64::from(pixels) / (axis.max - axis.min);
                    let fitting = (cell(width, &self.x) / 3.3).min(cell(height, &self.y)).min(15.0);
                    // A label that would be too small to read is left to the table.
                    let text = Some(text.clone()).filter(|_| fitting >= 12.0);
                    let font = ("sans-serif", fitting).into_font().color(&ink_on(*colour)).pos(centred);
                    chart.draw_series([Rectangle::new([(x - 0.5, y - 0.5), (x + 0.5, y + 0.5)], colour.filled())])?;
                    chart.draw_series(text.map(|text| Text::new(text, (x, y), font)))
                }
                &Mark::Frame((x, y)) => {
                    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];
                    let outline = corners.map(|(right, up)| (x + 0.46 * right, y + 0.46 * up));
                    chart.draw_series([PathElement::new(outline, colour.stroke_width(3))])
                }
                Mark::Band(spans) => {
                    let outline = spans
                        .iter()
                        .map(|span| (span.0, span.1))
                        .chain(spans.iter().rev().map(|span| (span.0, span.2)));
                    chart.draw_series([Polygon::new(outline.collect::<Vec<_>>(), colour.mix(0.2))])
                }
                Mark::Whiskers(spans) => chart.draw_series(
                    spans.iter().map(|&(x, low, high)| PathElement::new([(x, low), (x, high)], colour.stroke_width(2))),
                ),
            }?;
        }
        for ((name, colour), (x, y)) in self.legend.iter().zip(places) {
            root.draw(&Rectangle::new([(x, y + 3), (x + 14, y + 9)], colour.filled()))?;
            root.draw_text(name, &font, (x + 19, y + 1))?;
        }
        Ok(root.present()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_numbers_get_fewer_ticks() {
        let ticks = |min: f64, max: f64| {
            let axis = Axis::over("", [min, max], false);
            axis.key_points(axis.ticks_that_fit(8, 390)).len()
        };
        assert_eq!(ticks(148.0, 178.0), 6);
        assert_eq!(ticks(0.000_148, 0.000_178), 3);
    }
}
