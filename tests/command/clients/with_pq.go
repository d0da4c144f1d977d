// Works on the tickets with lib/pq, and prints all that comes back.
//
// The driver parses and describes each query in one round trip, and runs it in a second.
package main

import (
	"database/sql"
	"errors"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/lib/pq"
)

var stages = []string{"new", "open", "held", "done", "void"}

type queryer interface {
	Query(text string, values ...any) (*sql.Rows, error)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func printRows(target queryer, text string, values ...any) error {
	rows, err := target.Query(text, values...)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns := must(rows.ColumnTypes())
	for rows.Next() {
		fields := make([]any, len(columns))
		for index := range fields {
			fields[index] = new(any)
		}
		if err := rows.Scan(fields...); err != nil {
			return err
		}
		for index, column := range columns {
			fmt.Printf("%s %s %v;", column.Name(), column.DatabaseTypeName(), *fields[index].(*any))
		}
		fmt.Println()
	}
	return rows.Err()
}

func run(target queryer, text string, values ...any) {
	var failure *pq.Error
	if err := printRows(target, text, values...); errors.As(err, &failure) {
		fmt.Println(failure.Code, failure.Message)
	} else if err != nil {
		log.Fatal(err)
	}
}

func main() {
	database := must(sql.Open("postgres", "sslmode=disable"))
	for n := 1; n <= 200; n++ {
		title := sql.NullString{String: fmt.Sprint(`it's \ `, n), Valid: n%7 != 0}
		due := time.Date(2024, 1, 1+n%28, 0, 0, 0, 0, time.UTC)
		run(database, "INSERT INTO tickets VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING *",
			n, title, stages[n%5], float64(n-50)/4, due, []byte{byte(n), 0}, n%2 == 0)
		var ids []any
		var marks []string
		for index := 0; index <= n%4; index++ {
			ids, marks = append(ids, n+index), append(marks, fmt.Sprint("$", index+1))
		}
		run(database, "SELECT * FROM tickets WHERE id IN ("+strings.Join(marks, ", ")+") ORDER BY id", ids...)
		transaction := must(database.Begin())
		run(transaction, "UPDATE tickets SET stage = $1 WHERE id = $2 RETURNING stage", stages[n%3], n)
		// Every fiftieth of these divides by zero.
		run(transaction, "SELECT price / $1 FROM tickets WHERE id = $2", n%50, n)
		if err := transaction.Commit(); err != nil {
			fmt.Println(err)
		}
	}
}
