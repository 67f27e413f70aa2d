import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;

/** What a BI tool does with a view. The script "clients" sets up the data. */
public class Dashboard {
    static final OffsetDateTime START = OffsetDateTime.parse("2024-01-01T00:00Z");

    public static void main(String[] args) throws SQLException {
        try (Connection first = connect(args[0]);
                Connection second = connect(args[0]);
                Connection third = connect(args[0])) {
            browse(first.getMetaData());
            query(first, second, third);
            readInPages(second);
            expect("quarantine", "42501", failure(third, "TABLE shop.sales_quarantine"));
            expect("source", "42501", failure(third, "TABLE shop.orders"));
            expect("write", "25006", failure(third, "DELETE FROM shop.sales"));
        }
    }

    static Connection connect(String url) throws SQLException {
        return DriverManager.getConnection(url, "dashboard", System.getenv("PGPASSWORD"));
    }

    static void browse(DatabaseMetaData catalog) throws SQLException {
        String[] kinds = {"TABLE", "VIEW"};
        String columns = "window_start timestamptz, window_end timestamptz, window_time timestamptz, "
                + "shop text, orders int8, revenue numeric, is_partial bool, emitted_at timestamptz";

        expect("tables", "sales TABLE, sales_quarantine TABLE, sales_live VIEW",
                list(catalog.getTables(null, "shop", "sales%", kinds), "TABLE_NAME", "TABLE_TYPE"));
        expect("columns", columns,
                list(catalog.getColumns(null, "shop", "sales", "%"), "COLUMN_NAME", "TYPE_NAME"));
        expect("live columns", columns + ", is_final bool",
                list(catalog.getColumns(null, "shop", "sales_live", "%"), "COLUMN_NAME", "TYPE_NAME"));
        expect("comment", "The first instant of the window.",
                list(catalog.getColumns(null, "shop", "sales_live", "window_start"), "REMARKS"));
        expect("primary key", "window_start, window_end, shop",
                list(catalog.getPrimaryKeys(null, "shop", "sales"), "COLUMN_NAME"));
        expect("index", "window_start, window_end, shop",
                list(catalog.getIndexInfo(null, "shop", "sales", true, true), "COLUMN_NAME"));
        expect("function", "closed_until",
                list(catalog.getFunctions(null, "windowstream", "closed_until"), "FUNCTION_NAME"));
    }

    /** More clients than the pool has servers, and often enough for the driver to prepare. */
    static void query(Connection... connections) throws SQLException {
        String sql = "SELECT coalesce(sum(orders), 0) AS orders FROM windowstream.windows('shop.sales', ?, ?) "
                + "LEFT JOIN shop.sales_live USING (window_start, window_end) "
                + "GROUP BY window_start ORDER BY window_start";
        List<String> answers = new ArrayList<>();

        for (int round = 0; round < 12 * connections.length; round++) {
            try (PreparedStatement statement = connections[round % connections.length].prepareStatement(sql)) {
                statement.setObject(1, START.plusMinutes(2));
                statement.setObject(2, START.plusMinutes(11));
                answers.add(list(statement.executeQuery(), "orders"));
            }
        }
        expect("time range", "[60, 0, 60, 60, 60, 60, 60, 60, 30]",
                answers.stream().distinct().toList().toString());
        expect("totals", "810.00 855.00 running", list(connections[0].createStatement().executeQuery(
                "SELECT (SELECT sum(revenue) FROM shop.sales) AS fired, "
                + "(SELECT sum(revenue) FROM shop.sales_live) AS live, state FROM windowstream.stats"),
                "fired", "live", "state"));
    }

    static void readInPages(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        connection.setReadOnly(true);
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        try (PreparedStatement statement = connection.prepareStatement(
                "SELECT is_partial, is_final FROM shop.sales_live WHERE shop = 'shop 0' "
                + "AND window_start >= ? ORDER BY window_start")) {
            statement.setFetchSize(1);
            statement.setObject(1, START.plusMinutes(8));
            expect("cursor", "f t, f f, t f", list(statement.executeQuery(), "is_partial", "is_final"));
        }
        connection.commit();
    }

    static String failure(Connection connection, String sql) {
        try {
            connection.createStatement().execute(sql);
            return "none";
        } catch (SQLException error) {
            return error.getSQLState();
        }
    }

    static String list(ResultSet rows, String... columns) throws SQLException {
        List<String> lines = new ArrayList<>();

        while (rows.next()) {
            List<String> values = new ArrayList<>();

            for (String column : columns) {
                values.add(rows.getString(column));
            }
            lines.add(String.join(" ", values));
        }
        return String.join(", ", lines);
    }

    static void expect(String what, String expected, String actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError(what + ": expected " + expected + ", but got " + actual);
        }
        System.out.println("ok " + what);
    }
}
