import java.math.BigDecimal;
import java.sql.*;
import java.time.LocalDate;
import java.util.*;
import java.util.stream.IntStream;

/** Works on the tickets with pgjdbc, and prints all that comes back. Its argument is the mode. */
public class WithJdbc {
    static final String[] STAGES = {"new", "open", "held", "done", "void"};
    static Connection connection;

    static void run(String sql, Object... values) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int index = 0; index < values.length; index++) {
                statement.setObject(index + 1, values[index]);
            }
            ResultSet rows = statement.executeQuery();
            ResultSetMetaData columns = rows.getMetaData();
            while (rows.next()) {
                for (int column = 1; column <= columns.getColumnCount(); column++) {
                    System.out.print(columns.getColumnLabel(column) + "=" + rows.getString(column));
                }
                System.out.println();
            }
        } catch (SQLException error) {
            System.out.println(error.getSQLState() + " " + error.getMessage());
        }
    }

    public static void main(String[] arguments) throws SQLException {
        Map<String, String> modes =
            Map.of("simple", "preferQueryMode=simple", "unnamed", "prepareThreshold=0");
        connection = DriverManager.getConnection(String.format(
            "jdbc:postgresql://127.0.0.1:%s/%s?user=postgres&%s",
            System.getenv("PGPORT"), System.getenv("PGDATABASE"), modes.get(arguments[0])));
        for (int n = 1; n <= 200; n++) {
            run("INSERT INTO tickets VALUES (?, ?, ?::stage, ?, ?, ?::bytea, ?) RETURNING *",
                n, n % 7 == 0 ? null : "it's \\ " + n, STAGES[n % 5],
                BigDecimal.valueOf((n - 50) * 25, 2), LocalDate.of(2024, 1, 1 + n % 28),
                String.format("\\x%02x00", n), n % 2 == 0);
            Object[] ids = IntStream.rangeClosed(n, n + n % 4).boxed().toArray();
            String list = String.join(", ", Collections.nCopies(ids.length, "?"));
            run("SELECT * FROM tickets WHERE id IN (" + list + ") ORDER BY id", ids);
            connection.setAutoCommit(false);
            run("UPDATE tickets SET stage = ?::stage WHERE id = ? RETURNING stage",
                STAGES[n % 3], n);
            // Every fiftieth of these divides by zero.
            run("SELECT price / ? FROM tickets WHERE id = ?", n % 50, n);
            if (n % 50 == 0) {
                connection.rollback();
            }
            connection.setAutoCommit(true);
        }
    }
}
