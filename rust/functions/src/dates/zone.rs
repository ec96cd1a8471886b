//! A zone's offsets, as the JVM's Joda-Time has them.

use pigiron_nested::datetime::{DAY, DateTime, USUAL_MILLIS};

use crate::jvm::{Ask, Memo};

#[derive(Default)]
pub struct Zone {
    name: Vec<u8>,
    /// The offset before each transition, and the one after the last.
    offsets: Vec<i32>,
    transitions: Vec<i64>,
    /// Nothing is known from this instant on.
    end: i64,
}

impl Zone {
    /// The zone that the JVM describes in answer to a question.
    pub fn ask(ask: &Ask, question: &str, id: &[u8]) -> Option<Self> {
        let answer = ask(question, str::from_utf8(id).ok()?)?;
        let mut words = answer.split(' ');
        let mut zone = Self { name: words.next()?.into(), ..Self::default() };
        while let Some(offset) = words.next() {
            zone.offsets.push(offset.parse().ok()?);
            zone.transitions.push(words.next()?.parse().ok()?);
        }
        zone.end = zone.transitions.pop()?;
        Some(zone)
    }

    /// The number of transitions up to an instant, if the days around it are known too.
    #[inline]
    fn period(&self, millis: i64) -> Option<usize> {
        let is_known = USUAL_MILLIS.contains(&millis) && millis + 2 * DAY < self.end;
        is_known.then(|| self.transitions.partition_point(|&transition| transition <= millis))
    }

    #[inline]
    pub fn at(&self, millis: i64) -> Option<DateTime<'_>> {
        Some(DateTime { millis, offset: self.offsets[self.period(millis)?], zone: &self.name })
    }

    /// The offset that Joda-Time subtracts from a local time. In a gap or an overlap it is the earlier one.
    #[inline]
    pub fn offset_of_local(&self, local: i64) -> Option<i32> {
        let guess = self.offsets[self.period(local)?];
        let instant = local - i64::from(guess);
        let period = self.period(instant)?;
        let offset = self.offsets[period];
        if guess < offset && self.period(local - i64::from(offset))? != period {
            return Some(guess);
        } else if guess == offset && offset >= 0 && period > 0 {
            let earlier = self.offsets[period - 1];
            if instant - self.transitions[period - 1] < i64::from(earlier - offset) {
                return Some(earlier);
            }
        }
        Some(offset)
    }

    /// When the clocks show this. Joda-Time refuses to parse a time that they skip.
    #[inline]
    pub fn showing(&self, local: i64) -> Option<DateTime<'_>> {
        if let [offset] = self.offsets[..] {
            return self.at(local - i64::from(offset)).filter(|_| self.period(local).is_some());
        }
        let offset = self.offset_of_local(local)?;
        self.at(local - i64::from(offset)).filter(|time| time.offset == offset)
    }
}

/// The zones of the datetimes that a kernel meets.
pub struct Zones {
    ask: Ask,
    named: Memo<Zone>,
    fixed: Zone,
}

impl Zones {
    pub fn new(ask: &Ask) -> Self {
        let fixed = Zone { offsets: vec![0], end: i64::MAX, ..Zone::default() };
        Self { ask: ask.clone(), named: Memo::default(), fixed }
    }

    #[inline]
    pub fn of(&mut self, time: DateTime) -> Option<&Zone> {
        if time.zone.is_empty() {
            self.fixed.offsets[0] = time.offset;
            return Some(&self.fixed);
        }
        self.named.get(time.zone, || Zone::ask(&self.ask, "zone", time.zone))
    }
}
