use crate::{Database, Error, Row, Transaction, Value};

/// A [`Database`] or a [`Transaction`], for a query that is needed on both.
pub trait Read: Sync {
    fn rows(
        &self,
        sql: &str,
        params: Vec<Value>,
    ) -> impl Future<Output = Result<Vec<Row>, Error>> + Send;

    /// Every row, as `read` makes it.
    fn all<T, E: From<Error>>(
        &self,
        sql: &str,
        params: Vec<Value>,
        read: impl Fn(&mut Row) -> Result<T, E> + Send,
    ) -> impl Future<Output = Result<Vec<T>, E>> + Send {
        async move { self.rows(sql, params).await?.iter_mut().map(read).collect() }
    }

    /// The first row, as `read` makes it.
    fn first<T, E: From<Error>>(
        &self,
        sql: &str,
        params: Vec<Value>,
        read: impl Fn(&mut Row) -> Result<T, E> + Send,
    ) -> impl Future<Output = Result<Option<T>, E>> + Send {
        async move {
            self.rows(sql, params)
                .await?
                .first_mut()
                .map(read)
                .transpose()
        }
    }

    /// The first column of every row.
    fn column<T: crate::FromValue>(
        &self,
        sql: &str,
        params: Vec<Value>,
    ) -> impl Future<Output = Result<Vec<T>, Error>> + Send {
        self.all(sql, params, Row::take)
    }

    /// The first column of the first row, such as a count. NULL and no row give the default.
    fn value<T: crate::FromValue + Default>(
        &self,
        sql: &str,
        params: Vec<Value>,
    ) -> impl Future<Output = Result<T, Error>> + Send {
        async move {
            Ok(self
                .first(sql, params, Row::take::<Option<T>>)
                .await?
                .flatten()
                .unwrap_or_default())
        }
    }
}

impl Read for Database {
    fn rows(
        &self,
        sql: &str,
        params: Vec<Value>,
    ) -> impl Future<Output = Result<Vec<Row>, Error>> + Send {
        self.query(sql, params)
    }
}

impl Read for Transaction {
    fn rows(
        &self,
        sql: &str,
        params: Vec<Value>,
    ) -> impl Future<Output = Result<Vec<Row>, Error>> + Send {
        self.query(sql, params)
    }
}
