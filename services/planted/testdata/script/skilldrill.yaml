environments: {local: {SHOP: "https://shop.example.com"}}
