//! Reuse of scratch state that is too costly to create for every partition.

use std::sync::Mutex;

/// Objects that tasks borrow and return. There are never more than there are threads.
pub struct ObjectPool<T>(Mutex<Vec<T>>);

impl<T> Default for ObjectPool<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> ObjectPool<T> {
    /// Calls `action` with an idle object, or else with one from `create`.
    pub fn with_object<R>(
        &self,
        create: impl FnOnce() -> T,
        action: impl FnOnce(&mut T) -> R,
    ) -> R {
        let idle = self.0.lock().unwrap().pop();
        let mut object = idle.unwrap_or_else(create);
        let result = action(&mut object);
        self.0.lock().unwrap().push(object);
        result
    }

    /// Removes and returns the idle objects.
    pub fn take_all(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}
