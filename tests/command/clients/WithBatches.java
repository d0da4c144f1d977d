import java.math.BigDecimal;
import java.sql.*;
import java.util.Arrays;

/** Works on the tickets with pgjdbc's batches, and prints all that comes back. */
public class WithBatches {
    static Connection connection;

    static void batch(String sql, Object[]... rows) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (Object[] row : rows) {
                for (int index = 0; index < row.length; index++) {
                    statement.setObject(index + 1, row[index]);
                }
                statement.addBatch();
            }
            System.out.println(Arrays.toString(statement.executeBatch()));
        } catch (BatchUpdateException error) {
            // The message says which entry failed.
            System.out.println(error.getSQLState() + " " + error.getMessage());
            System.out.println(Arrays.toString(error.getUpdateCounts()));
        }
    }

    static Object[] row(Object... values) {
        return values;
    }

    public static void main(String[] arguments) throws SQLException {
        connection = DriverManager.getConnection(String.format(
            "jdbc:postgresql://127.0.0.1:%s/%s?user=postgres&prepareThreshold=0",
            System.getenv("PGPORT"), System.getenv("PGDATABASE")));
        for (int n = 1; n <= 200; n++) {
            BigDecimal price = BigDecimal.valueOf(n * 25, 2);
            batch("INSERT INTO tickets (id, title, price) VALUES (?, ?, ?)",
                row(n, "it's \\ " + n, price), row(1000 + n, "b", price), row(2000 + n, "c", price));
            connection.setAutoCommit(n % 100 == 0 || n % 2 == 1);
            // The middle entry of every fiftieth of these divides by zero.
            batch("UPDATE tickets SET price = price / ? WHERE id = ?",
                row(2, n), row(n % 50, 1000 + n), row(3, 2000 + n));
            if (n % 100 == 50) {
                connection.rollback();
            }
            connection.setAutoCommit(true);
        }
        ResultSet rows =
            connection.createStatement().executeQuery("SELECT tickets::text FROM tickets ORDER BY id");
        while (rows.next()) {
            System.out.println(rows.getString(1));
        }
    }
}
