/// Things with short numbers to type, from 1. A number never comes to mean another thing.
pub struct Numbered<T> {
    items: Vec<T>,
    id: fn(&T) -> &str,
}

impl<T> Numbered<T> {
    pub fn new(id: fn(&T) -> &str) -> Self {
        let items = Vec::new();
        Self { items, id }
    }

    /// Adds or replaces an item, and returns its number.
    pub fn put(&mut self, item: T) -> usize {
        let id = self.id;
        match self.items.iter().position(|old| id(old) == id(&item)) {
            Some(index) => {
                self.items[index] = item;
                index + 1
            }
            None => {
                self.items.push(item);
                self.items.len()
            }
        }
    }

    pub fn get(&self, number: usize) -> Option<&T> {
        self.items.get(number.checked_sub(1)?)
    }

    pub fn find(&self, id: &str) -> Option<&T> {
        self.items.iter().find(|item| (self.id)(item) == id)
    }
}
