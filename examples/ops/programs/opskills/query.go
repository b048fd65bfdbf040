package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

const ordersHeader = "date,region,product,amount,phone"

type order struct {
	Date    string  `json:"date"`
	Region  string  `json:"region"`
	Product string  `json:"product"`
	Amount  float64 `json:"amount"`
	Phone   string  `json:"phone"`
}

type table struct {
	Rows []order `json:"rows"`
}

type queryInput struct {
	StartDate string `json:"start_date"`
	EndDate   string `json:"end_date"`
	Region    string `json:"region"`
}

// ordersFile is the path of a CSV export of the orders.
type ordersFile string

// query returns the orders between two dates, both included, in one region or in all.
func (f ordersFile) query(in queryInput) (table, error) {
	if in.StartDate > in.EndDate {
		return table{}, fmt.Errorf("the range starts on %s, after its end", in.StartDate)
	}
	orders, err := f.read()
	return table{slices.DeleteFunc(orders, func(o order) bool {
		return o.Date < in.StartDate || o.Date > in.EndDate || in.Region != "all" && o.Region != in.Region
	})}, err
}

func (f ordersFile) read() ([]order, error) {
	file, err := os.Open(string(f))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f, err)
	}
	if len(records) == 0 || !slices.Equal(records[0], strings.Split(ordersHeader, ",")) {
		return nil, fmt.Errorf("%s must start with the header %s", f, ordersHeader)
	}
	orders := []order{}
	for i, record := range records[1:] {
		amount, err := strconv.ParseFloat(record[3], 64)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: the amount is not a number", f, i+2)
		}
		orders = append(orders, order{Date: record[0], Region: record[1], Product: record[2], Amount: amount, Phone: record[4]})
	}
	return orders, nil
}
