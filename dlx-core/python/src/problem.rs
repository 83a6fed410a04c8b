//! A problem, from Python's values or from a file.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::OnceLock;

use dlx_core::format::{Fault, Format, Reader};
use dlx_core::limits::MAX_COST_DIGITS;
use dlx_core::{BuildError, Builder, Cost, OptionIndex, Renaming};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::item::{Coloured, Item};

/// Ctrl-C is looked for after so many options.
const OPTIONS_A_LOOK: usize = 4096;

#[pyclass(frozen, module = "dlx_cover._engine")]
pub struct Problem {
    pub core: dlx_core::Problem<Item>,
    /// By their numbers, and the number of each.
    items: Vec<Item>,
    numbers: Py<PyDict>,
    /// The engine knows a colour by its place here. Those of a file are their own names.
    colours: Option<Vec<Py<PyAny>>>,
    #[pyo3(get)]
    notes: Vec<String>,
    has_fractions: OnceLock<bool>,
}

pub fn bad_input(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// For an error whose remedy may name a flag of the command, which is a keyword here.
pub fn bad_input_by_keyword(cause: impl Display) -> PyErr {
    let flags = ["--cost-column", "--input-format", "--secondary", "--symmetries"];
    let reword = |text: String, flag: &str| text.replace(flag, &flag[2..].replace('-', "_"));
    bad_input(flags.into_iter().fold(cause.to_string(), reword))
}

/// A whole number, or anything else that prints as a decimal one.
pub fn cost(value: &Bound<'_, PyAny>) -> PyResult<Cost> {
    match value.extract::<i64>() {
        Ok(whole) => Ok(whole.into()),
        Err(_) => (value.str()?.to_cow()?.parse())
            .map_err(|error| bad_input(format_args!("{value:?} is no cost: {error}"))),
    }
}

struct Draft<'py> {
    builder: Builder<Item>,
    items: Vec<Item>,
    numbers: Bound<'py, PyDict>,
    colours: Bound<'py, PyDict>,
    /// Whether an item that has not been declared is an error, and not a new primary one.
    is_closed: bool,
}

impl<'py> Draft<'py> {
    fn declare(&mut self, value: &Bound<'py, PyAny>, times: Option<(u32, u32)>) -> PyResult<Item> {
        let item = Item::new(self.items.len(), value);
        self.numbers.set_item(value, item.number)?;
        self.items.push(item.clone());
        match times {
            Some((min, max)) => self.builder.primary_within([item.clone()], min..=max),
            None => self.builder.secondary([item.clone()]),
        };
        Ok(item)
    }

    fn item(&mut self, value: &Bound<'py, PyAny>) -> PyResult<Item> {
        match self.numbers.get_item(value)? {
            Some(number) => Ok(self.items[number.extract::<usize>()?].clone()),
            None if self.is_closed => Ok(Item::new(usize::MAX, value)),
            None => self.declare(value, Some((1, 1))),
        }
    }

    fn add_option(&mut self, option: &Bound<'py, PyAny>) -> PyResult<()> {
        if option.is_instance_of::<PyString>() {
            return Err(bad_input(format_args!(
                "the option {option:?} is one string; give a list of items"
            )));
        } else if option.is_instance_of::<PyDict>() {
            return Err(bad_input(
                "an option is a dict; list its items, with Coloured(item, colour) for a colour",
            ));
        }
        let (mut plain, mut coloured) = (Vec::new(), Vec::new());
        for entry in option.try_iter()? {
            let entry = entry?;
            if let Ok(entry) = entry.cast_exact::<Coloured>() {
                let Coloured { item, colour } = entry.get();
                let number =
                    self.colours.call_method1("setdefault", (colour, self.colours.len()))?;
                coloured.push((self.item(item.bind(option.py()))?, number.extract::<usize>()?));
            } else {
                plain.push(self.item(&entry)?);
            }
        }
        self.builder.option(plain);
        coloured.into_iter().for_each(|(item, colour)| _ = self.builder.colour(item, colour));
        Ok(())
    }
}

#[pymethods]
impl Problem {
    #[new]
    fn new<'py>(
        options: &Bound<'py, PyAny>,
        declared: &Bound<'py, PyDict>,
        is_closed: bool,
        costs: Option<Vec<Bound<'py, PyAny>>>,
        labels: Option<Vec<Option<String>>>,
    ) -> PyResult<Self> {
        let py = options.py();
        let (numbers, colours) = (PyDict::new(py), PyDict::new(py));
        let mut draft =
            Draft { builder: Builder::default(), items: Vec::new(), numbers, colours, is_closed };
        for (item, times) in declared {
            draft.declare(&item, times.extract()?)?;
        }
        for (number, option) in options.try_iter()?.enumerate() {
            draft.add_option(&option?)?;
            if let Some(value) = costs.as_ref().and_then(|costs| costs.get(number)) {
                draft.builder.cost(cost(value)?);
            }
            if let Some(Some(label)) = labels.as_ref().and_then(|labels| labels.get(number)) {
                draft.builder.label(label);
            }
            if number.is_multiple_of(OPTIONS_A_LOOK) {
                py.check_signals()?;
            }
        }
        let core = draft.builder.build().map_err(|error| match error {
            BuildError::TooLarge { limit: MAX_COST_DIGITS, .. } => {
                bad_input(format_args!("{error}; round the costs"))
            }
            _ => bad_input(error),
        })?;
        let options = core.option_count();
        let lists =
            [("costs", costs.map(|list| list.len())), ("labels", labels.map(|list| list.len()))];
        for (name, count) in lists {
            if let Some(count) = count.filter(|&count| count != options) {
                return Err(bad_input(format_args!(
                    "there are {count} {name} for {options} options"
                )));
            }
        }
        let colours = Some(draft.colours.keys().iter().map(Bound::unbind).collect());
        Ok(Self {
            core,
            items: draft.items,
            numbers: draft.numbers.unbind(),
            colours,
            notes: Vec::new(),
            has_fractions: OnceLock::new(),
        })
    }

    #[staticmethod]
    fn read(
        py: Python<'_>,
        path: PathBuf,
        format: Option<String>,
        secondary: Vec<String>,
        cost_column: Option<String>,
    ) -> PyResult<Self> {
        let formats = [
            Format::Dlx,
            Format::Cover,
            Format::Matrix,
            Format::Json,
            Format::Miniexact,
            Format::Orlib,
            Format::Ec,
        ];
        let named = |name: String| {
            let unknown = || {
                bad_input(format_args!(
                    "the format {name:?} is not one of {:?}",
                    formats.map(|f| f.to_string())
                ))
            };
            formats.into_iter().find(|format| format.to_string() == name).ok_or_else(unknown)
        };
        let mut reader = Reader::new().format(format.map(named).transpose()?).secondary(secondary);
        if let Some(column) = cost_column {
            reader = reader.cost_column(column);
        }
        let loaded =
            py.detach(|| reader.read_path(&path)).map_err(|error| match error.fault() {
                Fault::Io(cause) => std::io::Error::new(cause.kind(), error.to_string()).into(),
                _ => bad_input_by_keyword(error),
            })?;
        let mut items = Vec::new();
        let core = loaded.problem.map_items(|name| {
            items.push(Item::new(items.len(), &PyString::new(py, &name)));
            items[items.len() - 1].clone()
        });
        let numbers = PyDict::new(py);
        items.iter().try_for_each(|item| numbers.set_item(item.bind(py), item.number))?;
        let notes = loaded.notes.iter().map(ToString::to_string).collect();
        Ok(Self {
            core,
            items,
            numbers: numbers.unbind(),
            colours: None,
            notes,
            has_fractions: OnceLock::new(),
        })
    }

    fn __len__(&self) -> usize {
        self.core.option_count()
    }

    fn items<'py>(&self, py: Python<'py>, are_primary: bool) -> Vec<Bound<'py, PyAny>> {
        let items =
            if are_primary { self.core.primary_items() } else { self.core.secondary_items() };
        items.iter().map(|item| item.bind(py)).collect()
    }

    fn multiplicities(&self) -> Vec<(u32, u32)> {
        self.core.multiplicities().map(|times| times.into_inner()).collect()
    }

    fn has_costs(&self) -> bool {
        self.core.has_costs()
    }

    fn has_fractions(&self) -> bool {
        let is_fraction = |option| self.cost(vec![option]).contains('.');
        *self.has_fractions.get_or_init(|| (0..self.__len__()).any(is_fraction))
    }

    fn unusable_options(&self) -> Vec<usize> {
        self.core.unusable_options().collect()
    }

    /// The items that are in no option.
    fn unused_items<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyAny>> {
        let mut unused = Vec::from_iter(self.items.iter().map(Some));
        let entries = (0..self.__len__()).flat_map(|option| self.core.option(option));
        entries.for_each(|entry| unused[entry.item.number] = None);
        unused.into_iter().flatten().map(|item| item.bind(py)).collect()
    }

    fn option<'py>(&self, py: Python<'py>, option: usize) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let entry = |entry: dlx_core::Entry<'_, Item>| {
            let Some(name) = entry.colour else { return Ok(entry.item.bind(py)) };
            let colour = match &self.colours {
                Some(colours) => colours[name.parse::<usize>()?].clone_ref(py),
                None => PyString::new(py, name).into_any().unbind(),
            };
            Ok(Bound::new(py, Coloured::new(entry.item.bind(py).unbind(), colour))?.into_any())
        };
        self.core.option(option).map(entry).collect()
    }

    fn label(&self, option: usize) -> Option<&str> {
        self.core.label(option)
    }

    /// The options that have each of `labels`.
    fn labelled(&self, labels: Vec<String>) -> Vec<Vec<usize>> {
        let index = OptionIndex::new(&self.core);
        labels.iter().map(|label| index.with_label(label).to_vec()).collect()
    }

    fn cost(&self, options: Vec<usize>) -> String {
        self.core.cost_of(&options).to_string()
    }
}

impl Problem {
    /// Checks that each map of items to items is a symmetry.
    pub fn symmetries(&self, maps: &[Bound<'_, PyDict>]) -> PyResult<Vec<Renaming>> {
        let item = |value: Bound<'_, PyAny>| match self.numbers.bind(value.py()).get_item(&value)? {
            Some(number) => PyResult::Ok(self.items[number.extract::<usize>()?].clone()),
            None => Ok(Item::new(usize::MAX, &value)),
        };
        let symmetry = |map: &Bound<'_, PyDict>| {
            let moves = map.copy()?.iter().map(|(from, to)| Ok((item(from)?, item(to)?)));
            self.core.symmetry(moves.collect::<PyResult<Vec<_>>>()?).map_err(bad_input)
        };
        maps.iter().map(symmetry).collect()
    }
}
